/**
 * The packages that are loaded from node_modules, not bundled, with the files that each needs
 * beside its manifest and licences. npm would add 200 more, which only build or download these.
 */
export const runtimePackages = {
  '@brainchop/core': ['dist/brainchop-mindgrab.{js,wasm}'],
  '@fontsource/arimo': ['unicode.json', 'files/*-{400,700}-normal.woff2'],
  '@itk-wasm/elastix': ['dist/*.js', 'dist/pipelines/elastix.{js,wasm.zst}'],
  '@itk-wasm/image-io': ['dist/*.js', 'dist/pipelines/{gdcm,meta,nrrd}-read-image.{js,wasm.zst}'],
  '@resvg/resvg-wasm': ['index.{js,mjs}', 'index_bg.wasm'],
  '@thewtex/zstddec': ['dist/zstddec.modern.js'],
  bindings: ['bindings.js'],
  'file-uri-to-path': ['index.js'],
  'itk-wasm': ['dist/**/*.js', '!**/bundles/**'],
  'mime-db': ['index.js', 'db.json'],
  'mime-types': ['index.js'],
  sqlite3: ['lib/*.js', 'build/Release/node_sqlite3.node'],
}
