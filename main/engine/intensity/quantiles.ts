import { rangeOf } from '../filters/descriptors/grey-levels'
import { countUpTo, quantileOfSorted } from '../statistics/descriptive'

const binCount = 4096

/**
 * Exact quantiles of millions of finite values. A histogram finds the bins that hold the ranks
 * needed, and only those are put in order.
 */
export function quantiles(values: Float64Array, shares: readonly number[]): number[] {
  const [low, high] = rangeOf(values)
  const scale = high > low ? (binCount - 1) / (high - low) : 0
  const starts = new Int32Array(binCount + 1)
  for (let at = 0; at < values.length; at++) starts[1 + (((values[at] - low) * scale) | 0)]++
  for (let bin = 0; bin < binCount; bin++) starts[bin + 1] += starts[bin]
  const ranks = shares
    .map((share) => share * (values.length - 1))
    .flatMap((place) => [Math.floor(place), Math.ceil(place)])
  const needed = new Set(ranks.map((rank) => countUpTo(starts, rank) - 1))
  const next = new Int32Array(binCount).fill(-1)
  for (const bin of needed) next[bin] = starts[bin]
  const partlySorted = new Float64Array(values.length)
  for (let at = 0; at < values.length; at++) {
    const bin = ((values[at] - low) * scale) | 0
    if (next[bin] >= 0) partlySorted[next[bin]++] = values[at]
  }
  for (const bin of needed) partlySorted.subarray(starts[bin], starts[bin + 1]).sort()
  return shares.map((share) => quantileOfSorted(partlySorted, share))
}
