import * as z from 'zod'
import { limits, list, name, positive } from '../stored'
import { shifted, vectors } from '../vectors'
import { finderOf, keepNeeded, sameColumns, type TransformKind } from './kind'

export const rescaleSchema = z.strictObject({
  kind: z.literal('rescale'),
  columns: list(z.strictObject({ name, centre: z.number(), unit: positive }), limits.columns),
})

/** (x − centre) / unit */
export const rescale: TransformKind<z.infer<typeof rescaleSchema>> = {
  apply(transform, { columns, rowCount }) {
    const scaleOf = finderOf(transform.columns)
    const scaled = vectors(columns.length, rowCount)
    return columns.map((column, j) => {
      const scale = scaleOf(column.name, j)
      if (!scale) return column
      const values = shifted(column.values, scale.centre, scale.unit, scaled[j])
      return { name: column.name, role: column.role, values }
    })
  },
  restrict: keepNeeded,
  yields: sameColumns,
}
