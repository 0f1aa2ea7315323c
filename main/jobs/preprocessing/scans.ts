import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import type { Mask, Volume } from '../../engine/image/volume'
import { removeBias } from '../../engine/intensity/bias-field'
import { mapLandmarks, nyulLandmarks, zScore } from '../../engine/intensity/standardise'
import { routeTransform } from '../../engine/registration/route'
import { leavesAlone, warp } from '../../engine/registration/warp'
import { warpScan } from '../../engine/registration/warp-scan'
import { readVolume, writeVolume } from '../../formats/image'
import type { Job } from '../job'
import { isStrippedFile, readFirstFrame } from './inputs'
import { readMask } from './masks'

export function keepWithin({ grid, voxels: source }: Volume, mask: Mask): Volume {
  const voxels = source.slice()
  for (let at = 0; at < voxels.length; at++) if (mask.voxels[at] === 0) voxels[at] = 0
  return { grid, voxels }
}

/** Corrects a scan on its own grid, resamples it once, and then strips and standardises it. */
export const moveScan: Job<PreparationSteps['preprocessing.moveScan']> = async ({
  paths,
  params: { route, interpolator, field, strip, standardisation, compatibility },
  outputPath,
}) => {
  const source = await readFirstFrame(paths.image)
  const transform = routeTransform(route)
  const stays = transform.length === 0 && leavesAlone(source.grid, route.grid, [])
  // Resampling smears the outline of a stripped scan, so it is then stripped again.
  const stripped =
    strip === 'always' || (strip === 'auto' && !(stays && (await isStrippedFile(paths.image))))
  let image = field ? removeBias(source, field) : source
  const brain = paths.brain ? await readMask(paths.brain) : null
  const wanted = stripped ? brain?.voxels : undefined
  if (!stays) {
    image =
      interpolator === 'cubic' && !compatibility
        ? warpScan(image, route.grid, transform, NaN, wanted)
        : warp(image, route.grid, transform, interpolator, NaN, wanted)
  }
  let landmarks = null
  if (brain) {
    if (stripped) image = keepWithin(image, brain)
    if (standardisation === 'zscore') image = zScore(image, brain)
    if (standardisation === 'nyul') landmarks = nyulLandmarks(image, brain)
  }
  const written = image !== source
  if (written) await writeVolume(outputPath, image)
  return { written, stripped, landmarks }
}

export const standardise: Job<PreparationSteps['preprocessing.standardise']> = async ({
  paths,
  params: { from, to },
  outputPath,
}) => {
  await writeVolume(outputPath, mapLandmarks(await readVolume(paths.image), from, to))
  return { written: true }
}
