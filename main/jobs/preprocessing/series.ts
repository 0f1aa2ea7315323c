import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { isStripped } from '../../engine/brain/outline'
import { routeTransform } from '../../engine/registration/route'
import {
  gridCentreMm,
  inverse,
  linearPart,
  moveGrid,
  reachMm,
  type Transform,
} from '../../engine/registration/transform'
import { leavesAlone, warp } from '../../engine/registration/warp'
import { readSeries, writeSeries } from '../../formats/image'
import type { Job } from '../job'
import { isNegligible } from './align'
import type { Stage } from './elastix'
import { motionFinding } from './findings'

const frameStage: Stage = { kind: 'rigid', levelsMm: [4, 2], iterations: 60, samples: 2000 }

export const findMotion: Job<PreparationSteps['preprocessing.findMotion']> = async (
  { paths, params: { always } },
  progress,
) => {
  const { grid, frames } = await readSeries(paths.series)
  const [first, ...later] = frames.map((voxels) => ({ grid, voxels }))
  if (!always && isStripped(first)) return { transforms: [] }

  const { copyToRegister } = await import('./register')
  const { runElastix } = await import('./elastix')
  const fixed = copyToRegister(first, 'The series')
  const transforms: Transform[] = [[]]
  for (const frame of later) {
    const moving = copyToRegister(frame, `Frame ${transforms.length + 1} of the series`)
    transforms.push(await runElastix(fixed, moving, [frameStage]))
    progress(transforms.length, frames.length)
  }
  const reaches = transforms.map((steps) => reachMm(linearPart(steps), gridCentreMm(grid)))
  const still = !always && transforms.every((steps) => isNegligible(steps, grid))
  return { transforms: still ? [] : transforms, findings: [motionFinding(Math.max(...reaches))] }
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
      ? Float32Array.from(voxels)
      : warp({ grid: series.grid, voxels }, grid, steps, interpolator, NaN).voxels
  })
  await writeSeries(outputPath, { ...series, grid, frames })
  return { written: true }
}
