import * as z from 'zod'
import { limits, list, name } from '../stored'
import { sumOfSizes } from '../vectors'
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
      const filler = Number.isFinite(sumOfSizes(column.values)) ? undefined : fillOf(column.name, j)
      if (!filler) return column
      const values = column.values.slice()
      for (let row = 0; row < values.length; row++)
        if (!Number.isFinite(values[row])) values[row] = filler.value
      return { ...column, values }
    })
  },
  restrict(transform, needed) {
    // The imputing step computes a value when it is first read. What is stored is plain data.
    const { columns } = keepNeeded(transform, needed)
    return { ...transform, columns: columns.map(({ name, value }) => ({ name, value })) }
  },
  yields: sameColumns,
}
