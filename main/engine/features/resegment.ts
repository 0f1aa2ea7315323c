import { spreadOf } from './normalise'
import { type Block, narrow, type Range, type Region, valuesIn } from './region'
import type { FeatureSettings } from './settings'

type Limits = readonly [number | null, number | null]

/**
 * Keeps voxels by value: first by range, and then by distance from their mean. All kept values are
 * within `limits`.
 */
export function resegment(
  outline: Region,
  image: Block,
  { range, relativeRange, sigma }: NonNullable<FeatureSettings['resegment']>,
): { region: Region; limits: Range } {
  let region = outline
  let [min, max] = [-Infinity, Infinity]
  const keep = (
    [low, high]: Limits,
    scaleOf: (values: Float64Array) => (limit: number) => number,
  ): void => {
    const values = valuesIn(region, image)
    const toValue = scaleOf(values)
    if (low !== null) min = Math.max(min, toValue(low))
    if (high !== null) max = Math.min(max, toValue(high))
    region = narrow(region, values, min, max)
  }
  if (range) keep(range, () => (limit) => limit)
  if (relativeRange) {
    keep(relativeRange, (values) => {
      const greatest = values.reduce((most, value) => (value > most ? value : most), -Infinity)
      return (fraction) => fraction * greatest
    })
  }
  if (sigma !== undefined) {
    keep(typeof sigma === 'number' ? [-sigma, sigma] : sigma, (values) => {
      const { mean, sd } = spreadOf(values)
      // A flat region has no outliers.
      return (count) => (sd > 0 ? mean + count * sd : count <= 0 ? -Infinity : Infinity)
    })
  }
  return { region, limits: { min, max } }
}
