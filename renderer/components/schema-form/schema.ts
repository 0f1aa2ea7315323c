import * as z from 'zod'

export type Scalar = string | number

/** The subset of JSON Schema that zod writes for Gyrus's settings. */
export interface Schema {
  readonly type?: string | readonly string[]
  readonly description?: string
  readonly default?: unknown
  readonly const?: Scalar
  readonly enum?: readonly Scalar[]
  /** The display name of each value of the enum. */
  readonly labels?: Readonly<Record<string, string>>
  readonly anyOf?: readonly Schema[]
  readonly oneOf?: readonly Schema[]
  readonly properties?: Readonly<Record<string, Schema>>
  readonly required?: readonly string[]
  readonly items?: Schema
  readonly prefixItems?: readonly Schema[]
  readonly maxItems?: number
}

export type Fields = Readonly<Record<string, unknown>>

export function schemaOf(settings: z.ZodType): Schema {
  return z.toJSONSchema(settings, { io: 'input', unrepresentable: 'any' }) as Schema
}

/**
 * The forms that a value can take, with nested unions flattened. NaN has no schema and is not
 * offered.
 */
export function variantsOf(schema: Schema): Schema[] {
  const { anyOf = schema.oneOf, type } = schema
  if (anyOf) return anyOf.flatMap(variantsOf)
  if (typeof type === 'object') return type.map((one) => ({ type: one }))
  return type ? [schema] : []
}

export function takes(schema: Schema, ...types: string[]): boolean {
  return variantsOf(schema).some(({ type }) => types.includes(type as string))
}

/** The id of a table's entry, where the schema is that of `{ use: id, ...params }`. */
export function entryIdOf({ properties }: Schema): Scalar | undefined {
  return properties?.use?.const
}

/** Whether a value is of this variant, though perhaps not yet valid. */
export function isOf(variant: Schema, value: unknown): boolean {
  const { type, required = [] } = variant
  if (variant.const !== undefined) return value === variant.const
  if (value === null) return type === 'null'
  if (Array.isArray(value)) return type === 'array'
  if (typeof value !== 'object') return typeof value === (type === 'integer' ? 'number' : type)
  const entry = entryIdOf(variant)
  return (
    type === 'object' &&
    (entry ? (value as Fields).use === entry : required.every((key) => key in value))
  )
}

/** An initial value. Fields with no default are left empty for the user to fill in. */
export function blankOf(schema: Schema): unknown {
  if (schema.default !== undefined) return schema.default
  const [{ const: only, enum: choices, type, prefixItems, properties = {}, required = [] }] =
    variantsOf(schema)
  if (only !== undefined || choices) return only ?? choices?.[0]
  if (type === 'object')
    return Object.fromEntries(required.map((key) => [key, blankOf(properties[key])]))
  if (type === 'array') return prefixItems?.map(blankOf) ?? []
  return type === 'string' ? '' : type === 'boolean' ? false : type === 'null' ? null : NaN
}

const units: Readonly<Record<string, string>> = {
  Mm: 'mm',
  Ms: 'ms',
  Days: 'days',
  Degrees: 'degrees',
}

/** "sigmaMm" is shown as "Sigma (mm)". */
export function titleOf(key: string): string {
  const words = key
    .replace(/(?<=[a-z])(Mm|Ms|Days|Degrees)$/, (unit) => ` (${units[unit]})`)
    .replace(/(?<=[a-z\d])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  return words.charAt(0).toUpperCase() + words.slice(1)
}

/**
 * A one-line summary for a closed card: the values that differ from the defaults, or every value
 * with `all`.
 */
export function summaryOf(schema: Schema, value: unknown, all = false): string {
  const variant = variantsOf(schema).find((one) => isOf(one, value))
  if (Array.isArray(value))
    return value
      .map((item, at) => summaryOf(variant?.prefixItems?.[at] ?? variant?.items ?? {}, item))
      .join(', ')
  if (typeof value === 'boolean') return value ? 'on' : 'off'
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? '' : String(value)
  const { use, ...fields } = value as Fields
  const parts = Object.entries(fields)
    .sort(([a], [b]) => Number(b === 'mode') - Number(a === 'mode'))
    .flatMap(([key, field]) => {
      const of = variant?.properties?.[key] ?? {}
      const isDefault =
        field === undefined || (!all && JSON.stringify(field) === JSON.stringify(of.default))
      const text = isDefault ? '' : summaryOf(of, field).replaceAll(' · ', ', ')
      return text ? `${titleOf(key).toLowerCase()} ${text}` : []
    })
  return [use, ...parts].filter(Boolean).join(' · ')
}
