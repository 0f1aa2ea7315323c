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

async function shareOutline(fixedPath: string, movingPath: string): Promise<boolean> {
  const [fixed, moving] = [await readFirstFrame(fixedPath), await readFirstFrame(movingPath)]
  return (
    outlinesNest(fixed, moving) && (await isStrippedFile(fixedPath)) && isStrippedFile(movingPath)
  )
}

const readGrid = oncePerFile(async (path) => (await readFirstFrame(path)).grid)

export const align: Job<PreparationSteps['preprocessing.align']> = async ({
  paths,
  params: { kind, always, rigidEngine },
}) => {
  const fixedGrid = await readGrid(paths.fixed)
  const { grid, frames } = await readStepSeries(paths.moving)
  const onOneGrid = sameGrid(fixedGrid, grid)
  if (!always && onOneGrid && (await shareOutline(paths.fixed, paths.moving))) {
    return { transform: [], outcome: 'same outline' }
  }

  const registration = await register(
    registrable(await readWorkingCopy(paths.fixed), 'The reference scan'),
    registrable(await readWorkingCopy(paths.moving), 'A scan'),
    kind,
    rigidEngine,
  )
  const { transform } = registration
  const findings = [alignmentFinding(registration.sharpness)]
  // Any other scan must be resampled anyway, and may as well be put exactly in place.
  const mayStay = !always && (onOneGrid || frames.length > 1)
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
