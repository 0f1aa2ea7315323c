// The package's main entry has imports that Node cannot resolve; its bundle has the same exports.
declare module 'quickhull3d/dist/quickhull3d.js' {
  export { default } from 'quickhull3d'
}
