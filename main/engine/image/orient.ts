import { indexToWorld } from './geometry'
import { resampleNearest } from './nearest'
import { type Grid, type Mat3, type Vec3, vec3, type Volume, type Voxels } from './volume'

export const planes = ['axial', 'coronal', 'sagittal'] as const
export type Plane = (typeof planes)[number]

const axisOrders: readonly Vec3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]

/** For each world axis, the voxel axis that runs along it, and 1 or -1 for its sense. */
export function anatomicalAxes({ direction }: Grid): { axes: Vec3; signs: Vec3 } {
  const fit = (order: Vec3): number =>
    order.reduce((sum, axis, world) => sum + Math.abs(direction[3 * world + axis]), 0)
  const axes = axisOrders.reduce((best, order) => (fit(order) > fit(best) ? order : best))
  return { axes, signs: vec3((world) => (direction[3 * world + axes[world]] < 0 ? -1 : 1)) }
}

/** The voxel axis along which the slices of an anatomical plane are stacked. */
export function sliceAxisOf(grid: Grid, plane: Plane): number {
  return anatomicalAxes(grid).axes[2 - planes.indexOf(plane)]
}

/** The same voxels in another order: new axis n is old axis `axes[n]`, reversed where `signs[n]` is -1. */
export function permuteGrid(grid: Grid, axes: Vec3, signs: Vec3): Grid {
  const corner = vec3((axis) => (signs[axes.indexOf(axis)] < 0 ? grid.size[axis] - 1 : 0))
  const entry = (at: number): number =>
    grid.direction[at - (at % 3) + axes[at % 3]] * signs[at % 3] + 0
  return {
    size: vec3((n) => grid.size[axes[n]]),
    spacingMm: vec3((n) => grid.spacingMm[axes[n]]),
    originMm: indexToWorld(grid, corner),
    direction: grid.direction.map((_, at) => entry(at)) as unknown as Mat3,
  }
}

/** The same voxels, with x running to the left, y to the back and z to the head, as nearly as they can. */
export function canonicalGrid(grid: Grid): Grid {
  const { axes, signs } = anatomicalAxes(grid)
  return permuteGrid(grid, axes, signs)
}

/**
 * Reorders a volume to its canonical grid, without changing any value. A volume that is already
 * canonical is not copied.
 */
export function orient<V extends Voxels>(volume: Volume<V>): Volume<V> {
  const { axes, signs } = anatomicalAxes(volume.grid)
  if (axes.every((axis, world) => axis === world && signs[world] > 0)) return volume
  return resampleNearest(volume, permuteGrid(volume.grid, axes, signs))
}
