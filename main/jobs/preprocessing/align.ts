import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { shareOutline } from '../../engine/brain/outline'
import { sameGrid } from '../../engine/image/geometry'
import type { Grid } from '../../engine/image/volume'
import { routeTransform } from '../../engine/registration/route'
import { sharpness } from '../../engine/registration/similarity'
import {
  gridCentreMm,
  linearPart,
  reachMm,
  type Transform,
} from '../../engine/registration/transform'
import { isLinear } from '../../engine/registration/warp'
import { workingCopy, workingMm } from '../../engine/registration/working-copy'
import type { Job } from '../job'
import { alignmentFinding } from './findings'
import { readFirstFrame, readStepSeries } from './inputs'

/** Whether a transform moves the brain so little that resampling would lose more than it gained. */
export function isNegligible(transform: Transform, grid: Grid): boolean {
  const limitMm = Math.min(...grid.spacingMm) / 3
  return isLinear(transform) && reachMm(linearPart(transform), gridCentreMm(grid)) < limitMm
}

export const align: Job<PreparationSteps['preprocessing.align']> = async ({
  paths,
  params: { kind, always },
}) => {
  const fixed = await readFirstFrame(paths.fixed)
  const { grid, frames } = await readStepSeries(paths.moving)
  const moving = { grid, voxels: frames[0] }
  const onOneGrid = sameGrid(fixed.grid, grid)
  if (!always && onOneGrid && shareOutline(fixed, moving)) {
    return { transform: [], outcome: 'same outline' }
  }

  // Loaded late, since a cohort that is aligned already never needs elastix.
  const { copyToRegister, register, stagesOf } = await import('./register')
  const registration = await register(
    copyToRegister(fixed, 'The reference scan'),
    copyToRegister(moving, 'A scan'),
    stagesOf[kind],
  )
  const { transform } = registration
  const findings = [alignmentFinding(registration.sharpness)]
  // Any other scan must be resampled anyway, and may as well be put exactly in place.
  const mayStay = !always && (onOneGrid || frames.length > 1)
  return mayStay && isNegligible(transform, fixed.grid)
    ? { transform: [], outcome: 'still', findings }
    : { transform, outcome: 'moved', findings }
}

/** Scores an alignment that a person has corrected, as `align` scores its own. */
export const scoreCorrection: Job<PreparationSteps['preprocessing.scoreCorrection']> = async ({
  paths,
  params: { route },
}) => {
  const fixed = workingCopy(await readFirstFrame(paths.fixed), workingMm)
  const moving = workingCopy(await readFirstFrame(paths.moving), workingMm)
  if (!fixed || !moving) return {}
  return { findings: [alignmentFinding(sharpness(fixed, moving, routeTransform(route)))] }
}
