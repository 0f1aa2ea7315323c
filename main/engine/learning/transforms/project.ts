import * as z from 'zod'
import { addProducts } from '../../statistics/products'
import type { Column } from '../dataset'
import { areDistinct, limits, list, name, numbers } from '../stored'
import { byName, type TransformKind } from './kind'

export const projectSchema = z.strictObject({
  kind: z.literal('project'),
  sources: list(name, limits.columns),
  columns: list(z.strictObject({ name, offset: z.number(), loadings: numbers }), limits.columns),
})

/** Replaces the `sources` by linear combinations of them. */
export const project: TransformKind<z.infer<typeof projectSchema>> = {
  apply({ sources, columns: components }, { columns, rowCount }) {
    const named = byName(columns)
    const read = sources.flatMap((source) => named.get(source)?.values ?? [])
    const projected = components.map(({ name, offset }): Column => ({
      name,
      role: 'feature',
      values: new Float64Array(rowCount).fill(offset),
    }))
    addProducts(
      projected.map(({ values }) => values),
      components.map(({ loadings }) => new Float64Array(loadings)),
      read,
    )
    for (const source of sources) named.delete(source)
    return [...named.values(), ...projected]
  },
  restrict(transform, needed) {
    const columns = transform.columns.filter(({ name }) => needed.delete(name))
    if (columns.length > 0) for (const source of transform.sources) needed.add(source)
    return { ...transform, columns }
  },
  yields({ sources, columns }, before) {
    const left = new Set(before)
    const fits =
      areDistinct(sources) &&
      sources.every((source) => left.delete(source)) &&
      columns.every(({ loadings }) => loadings.length === sources.length)
    return fits ? [...left, ...columns.map(({ name }) => name)] : undefined
  },
}
