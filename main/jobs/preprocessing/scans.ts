import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { forEachStretch } from '../../engine/image/stretches'
import { allocateLike, type Mask, type Volume } from '../../engine/image/volume'
import { removeBias } from '../../engine/intensity/bias-field'
import { nyulLandmarks, zScore } from '../../engine/intensity/standardise'
import { routeTransform } from '../../engine/registration/route'
import { leavesAlone, warp } from '../../engine/registration/warp'
import { warpScan } from '../../engine/registration/warp-scan'
import { writeVolume } from '../../formats/image'
import type { Job } from '../job'
import { isStrippedFile, readFirstFrame } from './inputs'
import { readMask } from './masks'

export function keepWithin({ grid, voxels: source }: Volume, mask: Mask): Volume {
  const voxels = allocateLike(source, source.length)
  const inside = mask.voxels
  forEachStretch(inside, (start, end) => {
    for (let at = start; at < end; at++) if (inside[at] !== 0) voxels[at] = source[at]
  })
  return { grid, voxels }
}

/** As `keepWithin`, but in place. */
function clearOutside({ voxels }: Volume, { voxels: inside }: Mask): void {
  forEachStretch(voxels, (start, end) => {
    for (let at = start; at < end; at++) if (inside[at] === 0) voxels[at] = 0
  })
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
  const brain = paths.brain ? await readMask(paths.brain) : null
  const outline = stripped ? brain : null
  const corrected = (image: Volume): Volume => (field ? removeBias(image, field) : image)
  const moved = (image: Volume): Volume => {
    const warped =
      interpolator === 'cubic' && !compatibility
        ? warpScan(image, route.grid, transform, NaN, outline?.voxels)
        : warp(image, route.grid, transform, interpolator, NaN, outline?.voxels)
    if (outline) clearOutside(warped, outline)
    return warped
  }
  // A scan that stays where it is gets stripped first, which leaves fewer voxels to correct.
  let image = stays
    ? corrected(outline ? keepWithin(source, outline) : source)
    : moved(corrected(source))
  if (brain && standardisation === 'zscore') {
    const isOwn = image !== source && image.voxels instanceof Float32Array
    image = zScore(image, brain, isOwn ? (image.voxels as Float32Array) : undefined)
  }
  const landmarks = brain && standardisation === 'nyul' ? nyulLandmarks(image, brain) : null
  const written = image !== source
  if (written) await writeVolume(outputPath, image)
  return { written, stripped, landmarks }
}
