import { sameGrid } from '../image/geometry'
import { type Interpolator, resample, sampler } from '../image/resample'
import { type Grid, type Volume, voxelCount } from '../image/volume'
import { deformer } from './deform'
import { fromIndices, inverse, linearPart, moveGrid, movePoints, type Transform } from './transform'

type PointMover = (points: Float64Array) => void

/** A function that takes points, stored as x, y and z in turn, through a transform in place. */
export function pointMover(transform: Transform): PointMover {
  const steps = isLinear(transform) ? [linearPart(transform)] : transform
  const movers = steps.map((step): PointMover =>
    step.kind === 'bspline' ? deformer(step) : (points) => movePoints(step, points),
  )
  return (points) => {
    for (const move of movers) move(points)
  }
}

export function isLinear(transform: Transform): boolean {
  return transform.every(({ kind }) => kind !== 'bspline')
}

/** Whether a volume's voxels would come out of `warp` as they went in. */
export function leavesAlone(source: Grid, grid: Grid, transform: Transform): boolean {
  return isLinear(transform) && sameGrid(moveGrid(grid, transform), source)
}

/**
 * A moving volume on a fixed grid, interpolated once however many steps the transform has. Where
 * `wanted` is given, the voxels at which it is 0 may hold anything.
 */
export function warp(
  volume: Volume,
  grid: Grid,
  transform: Transform,
  interpolator: Interpolator,
  outside: number,
  wanted?: Uint8Array,
): Volume<Float32Array> {
  const voxels = new Float32Array(voxelCount(grid))
  if (isLinear(transform)) {
    voxels.set(resample(volume, moveGrid(grid, transform), interpolator, outside, wanted).voxels)
    return { grid, voxels }
  }
  const move = pointMover([fromIndices(grid), ...transform, inverse(fromIndices(volume.grid))])
  const sample = sampler(volume, interpolator, outside)
  const [width, height, depth] = grid.size
  const points = new Float64Array(3 * width)
  const values = new Float64Array(width)
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++, at += width) {
      if (wanted && !wanted.subarray(at, at + width).includes(1)) continue
      for (let x = 0; x < width; x++) {
        points[3 * x] = x
        points[3 * x + 1] = y
        points[3 * x + 2] = z
      }
      move(points)
      sample(points, values)
      voxels.set(values, at)
    }
  }
  return { grid, voxels }
}
