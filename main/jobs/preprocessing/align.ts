import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { shareOutline } from '../../engine/brain/outline'
import { sameGrid } from '../../engine/image/geometry'
import type { Grid, Volume } from '../../engine/image/volume'
import {
  gridCentreMm,
  linearPart,
  reachMm,
  type Transform,
} from '../../engine/registration/transform'
import { isLinear } from '../../engine/registration/warp'
import { readSeries } from '../../formats/image'
import type { Job } from '../job'
import { alignmentFinding } from './findings'

/** A dynamic series is aligned by its first frame, which precedes any bolus. */
export async function readFirstFrame(path: string): Promise<Volume> {
  const { grid, frames } = await readSeries(path)
  return { grid, voxels: frames[0] }
}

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
  const { grid, frames } = await readSeries(paths.moving)
  const moving = { grid, voxels: frames[0] }
  const onOneGrid = sameGrid(fixed.grid, grid)
  if (!always && onOneGrid && shareOutline(fixed, moving)) {
    return { transform: [], outcome: 'same outline' }
  }

  // Loaded late, since a cohort that is aligned already never needs elastix.
  const { copyToRegister, register, stagesOf } = await import('./register')
  const { transform, sharpness } = await register(
    copyToRegister(fixed, 'The reference scan'),
    copyToRegister(moving, 'A scan'),
    stagesOf[kind],
  )
  const findings = [alignmentFinding(sharpness)]
  // Any other scan must be resampled anyway, and may as well be put exactly in place.
  const mayStay = !always && (onOneGrid || frames.length > 1)
  return mayStay && isNegligible(transform, fixed.grid)
    ? { transform: [], outcome: 'still', findings }
    : { transform, outcome: 'moved', findings }
}
