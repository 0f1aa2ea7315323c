import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { limits, list, name } from '../stored'
import { finderOf, keepNeeded, sameColumns, type TransformKind } from './kind'

export const fillSchema = z.strictObject({
  kind: z.literal('fill'),
  columns: list(z.strictObject({ name, value: z.number() }), limits.columns),
})

/** Replaces missing and infinite values. */
export const fill: TransformKind<z.infer<typeof fillSchema>> = {
  apply(transform, { columns }) {
    const fillOf = finderOf(transform.columns)
    return columns.map((column, j) => {
      const filler = Number.isFinite(sum(column.values)) ? undefined : fillOf(column.name, j)
      if (!filler) return column
      const { value } = filler
      return {
        ...column,
        values: column.values.map((x) => (Number.isFinite(x) ? x : value)),
      }
    })
  },
  restrict(transform, needed) {
    // The imputing step computes a value when it is first read. What is stored is plain data.
    const { columns } = keepNeeded(transform, needed)
    return { ...transform, columns: columns.map(({ name, value }) => ({ name, value })) }
  },
  yields: sameColumns,
}
