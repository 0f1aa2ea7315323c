import { stretchesOf } from '../image/stretches'
import type { Mask, Volume, Voxels } from '../image/volume'
import { selectQuantiles } from '../statistics/selection'

/** The voxels above a level. */
export function thresholdMask({ grid, voxels }: Volume, level: number): Mask {
  const above = new Uint8Array(voxels.length)
  for (let at = 0; at < voxels.length; at++) if (voxels[at] > level) above[at] = 1
  return { grid, voxels: above }
}

/** The finite values inside a mask. */
export function valuesWithin({ voxels }: Volume, { voxels: mask }: Mask): Float64Array {
  const stretches = stretchesOf(mask)
  let room = 0
  for (let n = 0; n < stretches.length; n += 2) room += stretches[n + 1] - stretches[n]
  const values = new Float64Array(room)
  let count = 0
  for (let n = 0; n < stretches.length; n += 2) {
    for (let at = stretches[n], end = stretches[n + 1]; at < end; at++) {
      if (mask[at] !== 0 && Number.isFinite(voxels[at])) values[count++] = voxels[at]
    }
  }
  return values.subarray(0, count)
}

/** About 50,000 finite values. The stride is odd, so that the sample is not limited to a few columns. */
function sampleOf(voxels: Voxels): Float64Array {
  const stride = Math.floor(voxels.length / 50_000) | 1
  const sample = new Float64Array(Math.ceil(voxels.length / stride))
  let count = 0
  for (let at = 0; at < voxels.length; at += stride) {
    if (Number.isFinite(voxels[at])) sample[count++] = voxels[at]
  }
  return sample.subarray(0, count)
}

export function sortedSample(voxels: Voxels): Float64Array {
  return sampleOf(voxels).sort()
}

/** The 0.5th percentile, and the 99.5th percentile of the values above it. */
export function typicalRange(voxels: Voxels): [low: number, high: number] {
  const sample = sampleOf(voxels)
  if (sample.length === 0) return [NaN, NaN]
  const [low] = selectQuantiles(sample, [0.005])
  let count = 0
  for (let at = 0; at < sample.length; at++) if (sample[at] > low) sample[count++] = sample[at]
  return [low, count > 0 ? selectQuantiles(sample.subarray(0, count), [0.995])[0] : NaN]
}

/** The level that best splits the values in two (Otsu, IEEE Trans SMC 9(1), 1979). */
export function otsuLevel(voxels: Voxels): number {
  const [, high] = typicalRange(voxels)
  const sorted = sortedSample(voxels).map((value) => Math.min(value, high))
  const total = sorted.reduce((sum, value) => sum + value, 0)
  let best = { level: NaN, separation: 0 }
  for (let below = 1, sum = 0; below < sorted.length; below++) {
    sum += sorted[below - 1]
    const above = sorted.length - below
    const separation = below * above * (sum / below - (total - sum) / above) ** 2
    if (separation > best.separation) best = { level: sorted[below - 1], separation }
  }
  return best.level
}
