import type { Column } from '../learning/dataset'
import { moments, range, shifted } from '../learning/vectors'
import { quantileOfSorted } from '../statistics/descriptive'

/** A feature that varies enough, and is known often enough, to tell one patient from another. */
export interface TellingFeature {
  readonly column: Column
  readonly median: number
  /** The standard deviation, estimated from the middle of the distribution. */
  readonly spread: number
  /** The smallest difference between two of its values. */
  readonly resolution: number
}

const mostMissing = 0.2

function tellingFeatureOf(column: Column): TellingFeature | null {
  const { values, levels } = column
  const sorted = values.filter(Number.isFinite).sort()
  if (levels || sorted.length < Math.max(2, (1 - mostMissing) * values.length)) return null
  let [distinct, resolution] = [1, Infinity]
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] === sorted[i - 1]) continue
    distinct++
    resolution = Math.min(resolution, sorted[i] - sorted[i - 1])
  }
  const spread = (quantileOfSorted(sorted, 0.84) - quantileOfSorted(sorted, 0.16)) / 2
  if (spread === 0 || distinct < Math.min(20, Math.max(6, values.length / 12))) return null
  return { column, median: quantileOfSorted(sorted, 0.5), spread, resolution }
}

/** Up to `most` telling features, taken evenly from the first column to the last. */
export function tellingFeatures(columns: readonly Column[], most: number): TellingFeature[] {
  const stride = Math.ceil(columns.length / most)
  const found: TellingFeature[] = []
  for (const first of range(stride))
    for (let j = first; j < columns.length && found.length < most; j += stride) {
      const feature = tellingFeatureOf(columns[j])
      if (feature) found.push(feature)
    }
  return found
}

/** Standard scores with the long tails drawn in. A missing value takes the median. */
export function scaledValues({ column, median, spread }: TellingFeature): Float64Array {
  const values = column.values.map((value) =>
    Number.isFinite(value) ? Math.asinh((value - median) / spread) : 0,
  )
  const { mean, sd } = moments(values)
  return shifted(values, mean, sd)
}
