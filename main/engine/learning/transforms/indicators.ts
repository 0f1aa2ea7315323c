import * as z from 'zod'
import type { Column } from '../dataset'
import { index, limits, list, name } from '../stored'
import { byName, sameColumns, type TransformKind } from './kind'

export const indicatorsSchema = z.strictObject({
  kind: z.literal('indicators'),
  columns: list(
    z.strictObject({
      name,
      /** `level` indexes the input's levels. */
      indicators: list(z.strictObject({ name, level: index }), limits.levels),
    }),
    limits.columns,
  ),
})

/** Replaces a categorical column by 0/1 columns. A missing value is 0 in all of them. */
export const indicators: TransformKind<z.infer<typeof indicatorsSchema>> = {
  apply(transform, { columns }) {
    const encodings = byName(transform.columns)
    return columns.flatMap<Column>(
      (column) =>
        encodings.get(column.name)?.indicators.map(({ name, level }) => ({
          name,
          role: column.role,
          values: column.values.map((value) => Number(value === level)),
        })) ?? column,
    )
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
    return sameColumns(transform, before)?.flatMap(
      (source) => encodings.get(source)?.indicators.map(({ name }) => name) ?? source,
    )
  },
}
