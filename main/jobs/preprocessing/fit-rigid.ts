import { ItkError } from '../../../wasm/itk/pipeline'
import { runRigidFit } from '../../../wasm/itk/register'
import { vec3, type Volume } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { fitPoints } from '../../engine/registration/fit-points'
import {
  gridCentreMm,
  inverse,
  type Linear,
  linearPart,
  mat3,
  moveGrid,
} from '../../engine/registration/transform'
import { notRegistered, shrink, workingMm } from '../../engine/registration/working-copy'

/** The first level only has to come near. The last has enough points to fill its finer histogram. */
const levels = [
  { spacingMm: 4, pointCount: 8000, bins: 32, firstStepMm: 1, lastStepMm: 0.2 },
  { spacingMm: workingMm, pointCount: 60_000, bins: 64, firstStepMm: 0.5, lastStepMm: 0.05 },
]

/** Two images overlap too little where they share less than this part of the fixed one. */
const minOverlap = 0.02

/** Refines a rigid transform between two working copies with ITK. The result is the same on every run. */
export async function fitRigid(
  fixed: Volume<Float32Array>,
  moving: Volume<Float32Array>,
  start: Linear,
): Promise<Linear> {
  const centreMm = gridCentreMm(fixed.grid)
  let found = start
  for (const { spacingMm, pointCount, ...search } of levels) {
    const [own, { grid, voxels }] = [fixed, moving].map((copy) =>
      spacingMm > workingMm ? shrink(copy, spacingMm) : copy,
    )
    const near = { grid: moveGrid(grid, [inverse(found)]), voxels }
    const points = fitPoints(own, near.grid, pointCount, spacingMm / 2)
    if (points.length / 4 < minOverlap * pointCount) throw new InputError(notRegistered)
    const step = await runRigidFit({ points, moving: near, centreMm, ...search }).catch(
      (error: unknown) => {
        // ITK gives up when a step takes nearly all the points out of the moving image.
        throw error instanceof ItkError ? new InputError(notRegistered) : error
      },
    )
    const matrix = mat3((row, column) => step[3 * row + column])
    found = linearPart([{ kind: 'rigid', matrix, offsetMm: vec3((axis) => step[9 + axis]) }, found])
  }
  return found
}
