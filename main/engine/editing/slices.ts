import { type Box, boxGrid } from '../image/box'
import { cornerIndices, dot, indexToWorld, unit, worldToIndex } from '../image/geometry'
import { forEachLabelled } from '../image/labels'
import { canonicalGrid, permuteGrid, type Plane } from '../image/orient'
import { type Grid, identityDirection, type Segmentation, type Vec3, vec3 } from '../image/volume'
import { along, axisOf } from './vectors'

/** Radiological shows the patient's right on the left of the screen; neurological, on the right. */
export type Convention = 'radiological' | 'neurological'

const stackAxes: Readonly<Record<Plane, Vec3>> = {
  axial: [0, 1, 2],
  coronal: [0, 2, 1],
  sagittal: [1, 2, 0],
}

/**
 * The grid with its axes reordered, so that z runs across the slices that are nearest to `plane`.
 */
export function stackOf(grid: Grid, plane: Plane): Grid {
  return permuteGrid(canonicalGrid(grid), stackAxes[plane], [1, 1, 1])
}

/** The index of the grid's voxel that is nearest to a point. The point may be outside the grid. */
export function nearestIndex(grid: Grid, pointMm: Vec3): Vec3 {
  const index = worldToIndex(grid, pointMm)
  return vec3((axis) => Math.min(Math.max(Math.round(index[axis]), 0), grid.size[axis] - 1))
}

export function offsetOf({ size }: Grid, [x, y, z]: Vec3): number {
  return x + size[0] * (y + size[1] * z)
}

export function indexOf({ size: [width, height] }: Grid, offset: number): Vec3 {
  return [offset % width, Math.floor(offset / width) % height, Math.floor(offset / width / height)]
}

export function sliceOf(stack: Grid, z: number): Grid {
  return boxGrid(stack, { start: [0, 0, z], size: [stack.size[0], stack.size[1], 1] })
}

/** The voxels of a grid that may lie within a distance of some points; never an empty box. */
export function boxAround(grid: Grid, pointsMm: readonly Vec3[], marginMm: number): Box {
  const places = pointsMm.map((point) => worldToIndex(grid, point))
  const end = (axis: number, sign: number): number => {
    const furthest = places.reduce((most, place) => Math.max(most, sign * place[axis]), -Infinity)
    const index = sign * Math.ceil(furthest + marginMm / grid.spacingMm[axis])
    return Math.min(Math.max(index, 0), grid.size[axis] - 1)
  }
  return {
    start: vec3((axis) => end(axis, -1)),
    size: vec3((axis) => end(axis, 1) - end(axis, -1) + 1),
  }
}

/** The world directions that point to the right of the screen and up it. */
export interface ScreenAxes {
  readonly right: Vec3
  readonly up: Vec3
}

/** Axial slices have the face at the top, and sagittal ones have it on the left. */
export function screenAxes(stack: Grid, plane: Plane, convention: Convention): ScreenAxes {
  const mirrored = convention === 'neurological' && plane !== 'sagittal'
  const right = along([0, 0, 0], axisOf(stack, 0), mirrored ? -1 : 1)
  const rows = along([0, 0, 0], axisOf(stack, 1), plane === 'axial' ? -1 : 1)
  // A tilted gantry leaves voxel axes that are not at right angles.
  return { right, up: unit(along(rows, right, -dot(rows, right))) }
}

/** The side of the patient that a direction points to: `L`, or `LP` where it is oblique. */
export function markerOf(direction: Vec3): string {
  return [0, 1, 2]
    .filter((axis) => Math.abs(direction[axis]) > 0.25)
    .sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]))
    .map((axis) => (direction[axis] > 0 ? 'LPS' : 'RAI')[axis])
    .join('')
}

/** The largest angle between one of a grid's axes and the patient's axis nearest to it. */
export function obliquityDegrees(grid: Grid): number {
  const { direction } = canonicalGrid(grid)
  return (Math.acos(Math.min(1, direction[0], direction[4], direction[8])) * 180) / Math.PI
}

/** An isotropic grid, aligned with the patient's axes, that covers `grid`. */
export function uprightGrid(grid: Grid, spacingMm: number): Grid {
  const corners = cornerIndices(grid).map((corner) => indexToWorld(grid, corner))
  const low = vec3((axis) => Math.min(...corners.map((corner) => corner[axis])))
  const high = vec3((axis) => Math.max(...corners.map((corner) => corner[axis])))
  return {
    size: vec3((axis) => Math.ceil((high[axis] - low[axis]) / spacingMm) + 1),
    spacingMm: vec3(() => spacingMm),
    originMm: low,
    direction: identityDirection,
  }
}

/**
 * The centre of the labelled voxels in the slice that has the most. Null if nothing is labelled.
 */
export function focusOf({ grid, layers }: Segmentation, sliceAxis: number): Vec3 | null {
  const slices = Array.from({ length: grid.size[sliceAxis] }, () => ({ count: 0, sum: [0, 0, 0] }))
  for (const layer of layers) {
    forEachLabelled(layer, (offset) => {
      const index = indexOf(grid, offset)
      const slice = slices[index[sliceAxis]]
      slice.count++
      for (let axis = 0; axis < 3; axis++) slice.sum[axis] += index[axis]
    })
  }
  const { count, sum } = slices.reduce((most, slice) => (slice.count > most.count ? slice : most))
  if (count === 0) return null
  return indexToWorld(
    grid,
    vec3((axis) => Math.round(sum[axis] / count)),
  )
}
