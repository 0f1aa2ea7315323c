import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { isStripped } from '../../engine/brain/outline'
import { InputError } from '../../engine/input-error'
import { adcOf } from '../../engine/intensity/adc'
import { estimateMotion } from '../../engine/registration/motion'
import { routeTransform } from '../../engine/registration/route'
import {
  gridCentreMm,
  inverse,
  linearPart,
  moveGrid,
  reachMm,
} from '../../engine/registration/transform'
import { leavesAlone, warp } from '../../engine/registration/warp'
import { readSeries, writeSeries, writeVolume } from '../../formats/image'
import type { Job } from '../job'
import { isNegligible } from './align'
import { motionFinding } from './findings'

export const findMotion: Job<PreparationSteps['preprocessing.findMotion']> = async ({
  paths,
  params: { always },
}) => {
  const series = await readSeries(paths.series)
  const { grid, frames } = series
  if (!always && isStripped({ grid, voxels: frames[0] })) return { transforms: [] }
  if (Math.min(...grid.size) < 4) {
    throw new InputError(
      'The series has fewer than 4 slices, too few to correct for motion. Set motionCorrection to never.',
    )
  }
  const moves = estimateMotion(series)
  const maxMm = Math.max(...moves.map((move) => reachMm(move, gridCentreMm(grid))))
  const transforms = moves.map((move) => [move])
  const still = !always && transforms.every((steps) => isNegligible(steps, grid))
  return { transforms: still ? [] : transforms, findings: [motionFinding(maxMm)] }
}

/**
 * A series keeps its own voxels: the rigid part of its route only moves its header. Frames are
 * resampled just for motion, or for what is not rigid in a registration between exams.
 */
export const moveSeries: Job<PreparationSteps['preprocessing.moveSeries']> = async ({
  paths,
  params: { route, interpolator, motion },
  outputPath,
}) => {
  const transform = routeTransform(route)
  if (transform.length === 0 && motion.transforms.length === 0) return {}
  const series = await readSeries(paths.series)
  const rigid = linearPart(transform.filter(({ kind }) => kind === 'rigid'))
  const grid = moveGrid(series.grid, [inverse(rigid)])
  const frames = series.frames.map((voxels, n) => {
    const steps = [...transform, ...(motion.transforms[n] ?? [])]
    return leavesAlone(series.grid, grid, steps)
      ? new Float32Array(voxels)
      : warp({ grid: series.grid, voxels }, grid, steps, interpolator, NaN).voxels
  })
  await writeSeries(outputPath, { ...series, grid, frames })
  return { written: true }
}

export const computeAdc: Job<PreparationSteps['preprocessing.computeAdc']> = async ({
  paths,
  params: { bValues },
  outputPath,
}) => {
  await writeVolume(outputPath, adcOf(await readSeries(paths.series), bValues))
  return { written: true }
}
