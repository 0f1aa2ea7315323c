import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { limits, list, name } from '../stored'
import { byName, keepNeeded, sameColumns, type TransformKind } from './kind'

export const fillSchema = z.strictObject({
  kind: z.literal('fill'),
  columns: list(z.strictObject({ name, value: z.number() }), limits.columns),
})

/** Replaces missing and infinite values. */
export const fill: TransformKind<z.infer<typeof fillSchema>> = {
  apply(transform, { columns }) {
    const fills = byName(transform.columns)
    return columns.map((column) => {
      const filler = Number.isFinite(sum(column.values)) ? undefined : fills.get(column.name)
      if (!filler) return column
      return {
        ...column,
        values: column.values.map((x) => (Number.isFinite(x) ? x : filler.value)),
      }
    })
  },
  restrict: keepNeeded,
  yields: sameColumns,
}
