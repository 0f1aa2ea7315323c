import * as z from 'zod'
import type { Boundary } from '../../image/boundary'
import { evenReach, filter, type FilterInput } from '../filter'
import { identity, sampled } from '../linear/kernel'
import { convolve } from '../linear/separable'
import { oddWidth, spatial } from '../params'

/** Sums first and divides once, so that the mean of whole numbers is exact. */
export function windowMean(
  input: FilterInput,
  radius: number,
  dimensions: number,
  boundary: Boundary,
): Float64Array {
  const ones = sampled(radius, () => 1)
  const sums = convolve(input, [ones, ones, dimensions === 3 ? ones : identity], boundary)
  const count = (2 * radius + 1) ** dimensions
  for (let at = 0; at < sums.length; at++) sums[at] /= count
  return sums
}

export const mean = filter({
  id: 'mean',
  version: 1,
  titles: [[/^mean-(\d+)-(\dD)$/, 'mean of $1 voxels $2']],
  doc: 'The mean over a cube or square of voxels.',
  params: z.strictObject({
    supportVoxels: oddWidth(5, 'The width of the cube or square.'),
    ...spatial,
  }),
  names: ({ supportVoxels, dimensions }) => [`mean-${supportVoxels}-${dimensions}D`],
  reach: ({ supportVoxels, dimensions }) => evenReach(supportVoxels >> 1, dimensions),
  *apply(input, { supportVoxels, dimensions, boundary }) {
    yield windowMean(input, supportVoxels >> 1, dimensions, boundary)
  },
})
