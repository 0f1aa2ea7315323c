// Registrations of two working copies by our own ITK pipelines. Each gives the same result on every run.
import { ItkError } from '../../../wasm/itk/pipeline'
import { type FitInput, runLinearFit, runSplineFit, type Search } from '../../../wasm/itk/register'
import { indexToWorld } from '../../engine/image/geometry'
import { type Grid, vec3, type Volume, voxelCount } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { fitPoints } from '../../engine/registration/fit-points'
import {
  type Deformation,
  gridCentreMm,
  inverse,
  type Linear,
  linearPart,
  mat3,
  moveGrid,
} from '../../engine/registration/transform'
import { notRegistered, shrink, workingMm } from '../../engine/registration/working-copy'

type WorkingCopy = Volume<Float32Array>

/** One resolution of a fit. */
export interface Level extends Search {
  readonly spacingMm: number
  readonly pointCount: number
}

/** Two images overlap too little where they share less than this part of the fixed one. */
const minOverlap = 0.02

/** The images at a level's resolution, with the moving one where `start` puts it. */
function inputOf(fixed: WorkingCopy, moving: WorkingCopy, start: Linear, level: Level): FitInput {
  const { spacingMm, pointCount } = level
  const [own, { grid, voxels }] = [fixed, moving].map((copy) =>
    spacingMm > workingMm ? shrink(copy, spacingMm) : copy,
  )
  const near = { grid: moveGrid(grid, [inverse(start)]), voxels }
  const points = fitPoints(own, near.grid, pointCount, spacingMm / 2)
  if (points.length / 4 < minOverlap * pointCount) throw new InputError(notRegistered)
  return { points, moving: near, search: level }
}

/** ITK gives up when a step takes nearly all the points out of the moving image. */
function rethrow(error: unknown): never {
  throw error instanceof ItkError ? new InputError(notRegistered) : error
}

/** Refines a linear transform, level by level. */
export async function fitLinear(
  kind: Linear['kind'],
  fixed: WorkingCopy,
  moving: WorkingCopy,
  start: Linear,
  levels: readonly Level[],
): Promise<Linear> {
  let found = start
  for (const level of levels) {
    const input = inputOf(fixed, moving, found, level)
    const step = await runLinearFit(kind, input, gridCentreMm(fixed.grid)).catch(rethrow)
    const matrix = mat3((row, column) => step[3 * row + column])
    found = linearPart([{ kind, matrix, offsetMm: vec3((axis) => step[9 + axis]) }, found])
  }
  return found
}

/** The first level only has to come near. The last has enough points to fill its finer histogram. */
const rigidLevels: readonly Level[] = [
  { spacingMm: 4, pointCount: 8000, bins: 32, firstStepMm: 1, lastStepMm: 0.2 },
  { spacingMm: workingMm, pointCount: 60_000, bins: 64, firstStepMm: 0.5, lastStepMm: 0.05 },
].map((level) => ({ ...level, maxEvaluations: 60 }))

export function fitRigid(fixed: WorkingCopy, moving: WorkingCopy, start: Linear): Promise<Linear> {
  return fitLinear('rigid', fixed, moving, start, rigidLevels)
}

/** Control points around the centre of a grid. A cubic spline needs one more beyond each end. */
function latticeOver(grid: Grid, apartMm: number): Grid {
  const spans = vec3((axis) => Math.ceil((grid.size[axis] * grid.spacingMm[axis]) / apartMm))
  const first = vec3(
    (axis) => (grid.size[axis] - 1) / 2 - ((spans[axis] / 2 + 1) * apartMm) / grid.spacingMm[axis],
  )
  return {
    size: vec3((axis) => spans[axis] + 3),
    spacingMm: [apartMm, apartMm, apartMm],
    originMm: indexToWorld(grid, first),
    direction: grid.direction,
  }
}

/** The B-spline that, taken before a linear transform, improves its fit. */
export async function fitSpline(
  fixed: WorkingCopy,
  moving: WorkingCopy,
  linear: Linear,
  level: Level,
  latticeMm: number,
): Promise<Deformation> {
  const lattice = latticeOver(fixed.grid, latticeMm)
  const values = await runSplineFit(inputOf(fixed, moving, linear, level), lattice).catch(rethrow)
  const count = voxelCount(lattice)
  const displacementsMm = [0, 1, 2].map((axis) => [
    ...values.subarray(axis * count, (axis + 1) * count),
  ])
  return { kind: 'bspline', lattice, displacementsMm }
}
