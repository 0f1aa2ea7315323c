import type { Boundary } from '../../image/boundary'
import { voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { identity, type Kernel } from './kernel'
import { convolveEach, type Separable } from './separable'

/** For each axis given a scale: the next voxel less the one before, times that scale. */
export function centralDifferences(
  input: FilterInput,
  scales: readonly number[],
  boundary: Boundary,
): Iterable<Float64Array> {
  const filters = scales.map((scale, along): Separable => {
    const kernel = (axis: number): Kernel => (axis === along ? [scale, 0, -scale] : identity)
    return [kernel(0), kernel(1), kernel(2)]
  })
  return convolveEach(input, filters, boundary)
}

export function gradientMagnitude(input: FilterInput, scales: readonly number[]): Float64Array {
  const sums = new Float64Array(voxelCount(input.box))
  for (const part of centralDifferences(input, scales, 'nearest')) {
    for (let at = 0; at < sums.length; at++) sums[at] += part[at] * part[at]
  }
  for (let at = 0; at < sums.length; at++) sums[at] = Math.sqrt(sums[at])
  return sums
}
