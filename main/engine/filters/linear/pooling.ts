import type { Vec3 } from '../../image/volume'
import type { Kernel } from './kernel'
import type { Separable } from './separable'

export type Pooling = 'max' | 'average' | 'sum'

/** Combines responses voxel by voxel, in the first one's array. */
export function pool(responses: Iterable<Float64Array>, pooling: Pooling): Float64Array {
  let pooled: Float64Array = new Float64Array()
  let count = 0
  for (const response of responses) {
    if (count++ === 0) pooled = response
    else if (pooling === 'max')
      for (let at = 0; at < pooled.length; at++) pooled[at] = Math.max(pooled[at], response[at])
    else for (let at = 0; at < pooled.length; at++) pooled[at] += response[at]
  }
  if (pooling === 'average') for (let at = 0; at < pooled.length; at++) pooled[at] /= count
  return pooled
}

/** A right-angle rotation: axis n takes the kernel of `axes[n]`, reversed where `flips[n]`. */
export interface Rotation {
  readonly axes: Vec3
  readonly flips: readonly boolean[]
}

const evenOrders: readonly Vec3[] = [
  [0, 1, 2],
  [1, 2, 0],
  [2, 0, 1],
]
const oddOrders: readonly Vec3[] = [
  [1, 0, 2],
  [2, 1, 0],
  [0, 2, 1],
]

/** The 4 rotations of a square or the 24 of a cube, those with the same flips together. */
export function rotations(dimensions: number): Rotation[] {
  return Array.from({ length: 2 ** dimensions }, (_, bits) => {
    const flips = [0, 1, 2].map((axis) => ((bits >> axis) & 1) === 1)
    const orders = flips.filter(Boolean).length % 2 === 0 ? evenOrders : oddOrders
    return orders.slice(0, dimensions === 2 ? 1 : 3).map((axes) => ({ axes, flips }))
  }).flat()
}

export const noRotation: Rotation = { axes: [0, 1, 2], flips: [false, false, false] }

export function rotate(kernels: Separable, { axes, flips }: Rotation): Separable {
  const along = (axis: number): Kernel =>
    flips[axis] ? kernels[axes[axis]].toReversed() : kernels[axes[axis]]
  return [along(0), along(1), along(2)]
}

/** Removes duplicate filters, and sorts them so that neighbours share their first passes. */
export function distinct(filters: readonly Separable[]): Separable[] {
  const byKey = new Map(filters.map((kernels) => [JSON.stringify(kernels.toReversed()), kernels]))
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, kernels]) => kernels)
}
