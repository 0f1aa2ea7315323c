import { type Fields, isOf, type Schema, takes, variantsOf } from '../schema-form/schema'

/**
 * The path of a remedy's setting in a form: at the top level, or in a group, as in `reading.sheet`.
 */
export function pathOfSetting({ properties = {} }: Schema, setting: string): string[] | undefined {
  const path = setting.split('.')
  if (Object.hasOwn(properties, path[0])) return path
  const group = Object.keys(properties).find((key) => properties[key].properties?.[path[0]])
  return group === undefined ? undefined : [group, ...path]
}

/**
 * Converts a remedy's text to a setting's value. Undefined if the setting cannot be given as text.
 */
function valueFrom(schema: Schema, text: string): unknown {
  if (takes(schema, 'boolean')) return text === 'true'
  if (takes(schema, 'number', 'integer') && Number.isFinite(Number(text))) return Number(text)
  if (takes(schema, 'string')) return text
  const items = variantsOf(schema).find((variant) => variant.items)?.items
  const list = items && text.split(',').map((item) => valueFrom(items, item))
  return list?.includes(undefined) ? undefined : list
}

/** A copy of some settings with one of them set, or undefined if it cannot be. */
export function withSetting(
  schema: Schema,
  current: unknown,
  [key, ...rest]: readonly (string | undefined)[],
  text: string,
): unknown {
  if (key === undefined) return valueFrom(schema, text)
  // A different `use` has different parameters, so drop the old ones.
  if (key === 'use') return { use: text }
  const value: unknown = current ?? schema.default ?? {}
  const variant = variantsOf(schema).find((one) => isOf(one, value))
  const part = Array.isArray(value) ? variant?.items : variant?.properties?.[key]
  const inner = part && withSetting(part, (value as Fields)[key], rest, text)
  if (inner === undefined) return undefined
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: inner })
}
