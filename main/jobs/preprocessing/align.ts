import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { outlinesNest } from '../../engine/brain/outline'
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
import { isStrippedFile, oncePerFile, readFirstFrame, readStepSeries, volumeBytes } from './inputs'
import { register, registrable } from './register'

/** Whether a transform moves the brain so little that resampling would lose more than it gained. */
export function isNegligible(transform: Transform, grid: Grid): boolean {
  const limitMm = Math.min(...grid.spacingMm) / 3
  return isLinear(transform) && reachMm(linearPart(transform), gridCentreMm(grid)) < limitMm
}

const readWorkingCopy = oncePerFile(
  async (path) => workingCopy(await readFirstFrame(path), workingMm),
  volumeBytes,
)

const readGrid = oncePerFile(async (path) => (await readFirstFrame(path)).grid)

/** What `shareOutline` tells, with each scan tested for a skull only once. */
async function wereStrippedTogether(fixedPath: string, movingPath: string): Promise<boolean> {
  if (!(await isStrippedFile(fixedPath))) return false
  const [fixed, moving] = [await readFirstFrame(fixedPath), await readFirstFrame(movingPath)]
  return (
    sameGrid(fixed.grid, moving.grid) && outlinesNest(fixed, moving) && isStrippedFile(movingPath)
  )
}

export const align: Job<PreparationSteps['preprocessing.align']> = async ({
  paths,
  params: { kind, always, rigidEngine },
}) => {
  if (!always && (await wereStrippedTogether(paths.fixed, paths.moving))) {
    return { transform: [], outcome: 'same outline' }
  }

  // All that is needed of one scan is taken before the other is read, as both may not be kept.
  const fixedGrid = await readGrid(paths.fixed)
  const fixed = registrable(await readWorkingCopy(paths.fixed), 'The reference scan')
  const { grid, frames } = await readStepSeries(paths.moving)
  const moving = registrable(await readWorkingCopy(paths.moving), 'A scan')
  const registration = await register(fixed, moving, kind, rigidEngine)
  const { transform } = registration
  const findings = [registration.finding]
  // Any other scan must be resampled anyway, and may as well be put exactly in place.
  const mayStay = !always && (sameGrid(fixedGrid, grid) || frames.length > 1)
  return mayStay && isNegligible(transform, fixedGrid)
    ? { transform: [], outcome: 'still', findings }
    : { transform, outcome: 'moved', findings }
}

/** Scores an alignment that a person has corrected, as `align` scores its own. */
export const scoreCorrection: Job<PreparationSteps['preprocessing.scoreCorrection']> = async ({
  paths,
  params: { route },
}) => {
  const fixed = await readWorkingCopy(paths.fixed)
  const moving = await readWorkingCopy(paths.moving)
  if (!fixed || !moving) return {}
  return { findings: [alignmentFinding(sharpness(fixed, moving, routeTransform(route)))] }
}
