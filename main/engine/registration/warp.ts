import { sameGrid } from '../image/geometry'
import { type Interpolator, resample, sampler } from '../image/resample'
import { type Grid, type Volume, voxelCount } from '../image/volume'
import { SplinePoint } from './sample'
import {
  type Deformation,
  fromIndices,
  inverse,
  moveGrid,
  movePoints,
  type Transform,
} from './transform'

type PointMover = (points: Float64Array) => void

function deformer({ lattice, displacementsMm }: Deformation): PointMover {
  const toLattice = inverse(fromIndices(lattice))
  const components = displacementsMm.map((values) => Float64Array.from(values))
  const point = new SplinePoint(lattice.size)
  return (points) => {
    const indices = points.slice()
    movePoints(toLattice, indices)
    // Past the lattice, the displacement at its edge carries on.
    const held = (at: number, axis: number): number =>
      Math.min(Math.max(indices[at + axis], 1), lattice.size[axis] - 2)
    for (let at = 0; at < points.length; at += 3) {
      point.moveTo(held(at, 0), held(at, 1), held(at, 2))
      for (let axis = 0; axis < 3; axis++) points[at + axis] += point.valueOf(components[axis])
    }
  }
}

/** A function that takes points, stored as x, y and z in turn, through a transform in place. */
export function pointMover(transform: Transform): PointMover {
  const movers = transform.map((step): PointMover =>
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

/** A moving volume on a fixed grid, interpolated once however many steps the transform has. */
export function warp(
  volume: Volume,
  grid: Grid,
  transform: Transform,
  interpolator: Interpolator,
  outside: number,
): Volume<Float32Array> {
  const voxels = new Float32Array(voxelCount(grid))
  if (isLinear(transform)) {
    voxels.set(resample(volume, moveGrid(grid, transform), interpolator, outside).voxels)
    return { grid, voxels }
  }
  const move = pointMover([fromIndices(grid), ...transform, inverse(fromIndices(volume.grid))])
  const sample = sampler(volume, interpolator, outside)
  const [width, height, depth] = grid.size
  const points = new Float64Array(3 * width)
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        points[3 * x] = x
        points[3 * x + 1] = y
        points[3 * x + 2] = z
      }
      move(points)
      for (let p = 0; p < points.length; p += 3, at++) {
        voxels[at] = sample(points[p], points[p + 1], points[p + 2])
      }
    }
  }
  return { grid, voxels }
}
