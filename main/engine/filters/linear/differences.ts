import type { FilterInput } from '../filter'
import { identity, type Kernel } from './kernel'
import { convolveWanted, type Separable } from './separable'

function addSquares(sums: Float64Array, values: Float64Array): void {
  for (let at = 0; at < sums.length; at++) sums[at] += values[at] * values[at]
}

/**
 * A list of the gradient's length at the wanted voxels. Along each axis that is given a scale, the
 * gradient is the next voxel less the one before, times that scale.
 */
export function gradientMagnitude(input: FilterInput, scales: readonly number[]): Float64Array {
  const filters = scales.map((scale, along): Separable => {
    const kernel = (axis: number): Kernel => (axis === along ? [scale, 0, -scale] : identity)
    return [kernel(0), kernel(1), kernel(2)]
  })
  let sums = new Float64Array()
  for (const part of convolveWanted(input, filters, 'nearest')) {
    if (sums.length === 0) sums = new Float64Array(part.length)
    addSquares(sums, part)
  }
  for (let at = 0; at < sums.length; at++) sums[at] = Math.sqrt(sums[at])
  return sums
}
