import { type Column, knownRows, takeNumbers } from '../learning/dataset'
import { moments, range, shifted } from '../learning/vectors'
import { countUpTo, order, quantileOfSorted } from '../statistics/descriptive'
import { normalQuantile, normalTwoSided } from '../statistics/normal'

/** A feature that varies enough, and is known often enough, to tell one patient from another. */
export interface DistinguishingFeature {
  readonly column: Column
  /** Its known values, in rising order. */
  readonly sorted: Float64Array
  /** The standard deviation, estimated from the middle of the distribution. */
  readonly spread: number
  /** The smallest difference between two of its values. */
  readonly resolution: number
}

const maxMissing = 0.2

function tellingFeatureOf(column: Column): DistinguishingFeature | null {
  const { values, levels } = column
  const known = takeNumbers(values, knownRows(values))
  const sorted = takeNumbers(known, order(known))
  if (levels || sorted.length < Math.max(2, (1 - maxMissing) * values.length)) return null
  let [distinct, resolution] = [1, Infinity]
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] === sorted[i - 1]) continue
    distinct++
    resolution = Math.min(resolution, sorted[i] - sorted[i - 1])
  }
  const spread = (quantileOfSorted(sorted, 0.84) - quantileOfSorted(sorted, 0.16)) / 2
  if (spread === 0 || distinct < Math.min(20, Math.max(6, values.length / 12))) return null
  return { column, sorted, spread, resolution }
}

/**
 * Up to `most` features that distinguish patients, taken evenly from the first column to the last.
 */
export function distinguishingFeatures(
  columns: readonly Column[],
  most: number,
): DistinguishingFeature[] {
  const stride = Math.ceil(columns.length / most)
  const found: DistinguishingFeature[] = []
  for (const first of range(stride))
    for (let j = first; j < columns.length && found.length < most; j += stride) {
      const feature = tellingFeatureOf(columns[j])
      if (feature) found.push(feature)
    }
  return found
}

/**
 * Normal scores, so that the crowded end of a skewed feature does not look like copies. They are
 * linear between a few quantiles, which keeps close values close. A missing value takes the middle.
 */
export function scaledValues({ column, sorted }: DistinguishingFeature): Float64Array {
  const widest = normalQuantile(sorted.length / (sorted.length + 1))
  const [outer, inner] = [2 / 3, 1 / 3].map((part) => normalTwoSided(part * widest) / 2)
  const shares = [0, outer, inner, 0.5, 1 - inner, 1 - outer, 1]
  const knots = shares.map((share) => quantileOfSorted(sorted, share))
  const segments = knots.length - 1
  const scores = column.values.map((value) => {
    if (!Number.isFinite(value)) return segments / 2
    const n = countUpTo(knots, value) - 1
    return n === segments ? n : n + (value - knots[n]) / (knots[n + 1] - knots[n])
  })
  const { mean, sd } = moments(scores)
  return shifted(scores, mean, sd)
}
