import * as z from 'zod'
import type { Column } from '../dataset'
import { index, limits, list, name } from '../stored'
import { byName, sameColumns, type TransformKind } from './kind'

/** An index into the input's levels, or null for a missing value. */
const code = index.nullable()

const encoding = z.strictObject({
  name,
  indicators: list(
    z.strictObject({
      name,
      level: code,
      /** Its value for a code that is not `known`: the level's share in training, or else 0. */
      share: z.number().min(0).max(1).optional(),
    }),
    limits.levels,
  ),
  /** The codes whose effects were learned. Files of the first release lack this, and take any other as the reference. */
  known: list(code, limits.levels).optional(),
  /** Keeps a numeric column beside its missing-value indicator. */
  isKept: z.literal(true).optional(),
})
export type Encoding = z.infer<typeof encoding>

export const indicatorsSchema = z.strictObject({
  kind: z.literal('indicators'),
  columns: list(encoding, limits.columns),
})

function encoded(column: Column, { indicators, known, isKept }: Encoding): Column[] {
  const codes = Array.from(column.values, (value) => (Number.isFinite(value) ? value : null))
  const learned = known && new Set(known)
  const made = indicators.map(({ name, level, share = 0 }) => ({
    name,
    role: column.role,
    values: new Float64Array(
      codes.map((code) => (!learned || learned.has(code) ? Number(code === level) : share)),
    ),
  }))
  return isKept ? [column, ...made] : made
}

/** Replaces a categorical column by 0/1 columns. */
export const indicators: TransformKind<z.infer<typeof indicatorsSchema>> = {
  apply(transform, { columns }) {
    const encodings = byName(transform.columns)
    return columns.flatMap((column) => {
      const own = encodings.get(column.name)
      return own ? encoded(column, own) : column
    })
  },
  restrict(transform, needed) {
    const columns = transform.columns
      .map((column) => ({
        ...column,
        indicators: column.indicators.filter(({ name }) => needed.delete(name)),
      }))
      .filter((column) => column.indicators.length > 0)
    for (const { name } of columns) needed.add(name)
    return { ...transform, columns }
  },
  yields(transform, before) {
    const encodings = byName(transform.columns)
    if (encodings.size < transform.columns.length) return undefined
    return sameColumns(transform, before)?.flatMap((source) => {
      const own = encodings.get(source)
      const made = own?.indicators.map(({ name }) => name) ?? []
      return !own || own.isKept ? [source, ...made] : made
    })
  },
}
