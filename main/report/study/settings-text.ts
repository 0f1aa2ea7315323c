/** `minLeaf` as "min leaf". */
const spaced = (key: string): string =>
  key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)

function valueText(value: unknown): string {
  if (Array.isArray(value)) {
    const items = value.map((item) =>
      Array.isArray(item) ? `[${valueText(item)}]` : valueText(item),
    )
    return items.join(', ')
  }
  if (typeof value === 'object' && value !== null) {
    return 'use' in value ? choiceText(value) : `(${parametersText(value)})`
  }
  return value === true ? 'yes' : value === false ? 'no' : String(value)
}

/** Lists every setting that has a value, except `use` and those in `omitted`. */
export function parametersText(settings: object, ...omitted: string[]): string {
  return Object.entries(settings)
    .filter(([key, value]) => value !== undefined && !['use', ...omitted].includes(key))
    .filter(([, value]) => !Array.isArray(value) || value.length > 0)
    .map(([key, value]) => `${spaced(key)}: ${valueText(value)}`)
    .join('; ')
}

export function choiceText(choice: { readonly use: unknown }): string {
  // Planes are set by default, and mean nothing in three dimensions.
  const solid = 'dimensions' in choice && ['3D', 3].some((three) => three === choice.dimensions)
  const parameters = parametersText(choice, ...(solid ? ['plane', 'planes', 'averagePlanes'] : []))
  return `${String(choice.use)}${parameters && ` (${parameters})`}`
}
