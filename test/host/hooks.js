// Resolves `electron` to the stand-in of one launch, whose id and exports are in the importer's URL.
// Importing a name that the host does not map then fails when the module is linked.
export function resolve(specifier, context, next) {
  const query = new URL(context.parentURL ?? 'file:').searchParams
  if (specifier !== 'electron') return next(specifier, context)
  if (!query.has('launch')) throw new Error(`${context.parentURL} may not import electron`)
  const source = `export const { ${query.get('exports')} } = globalThis['${query.get('launch')}']`
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true }
}
