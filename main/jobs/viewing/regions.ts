import type { ViewingJobs } from '../../contract/jobs/viewing'
import { boundingBox, crop } from '../../engine/image/box'
import { voxelVolumeMm3 } from '../../engine/image/volume'
import { deriveRegions } from '../../engine/regions/derive'
import { countInside } from '../../engine/regions/sets'
import type { Job } from '../job'
import { readBrain, writeOverlay } from './overlay-files'
import { readLabelled } from './volumes'

export const regions: Job<ViewingJobs['viewing.regions']> = async (request) => {
  const { masks, notes } = deriveRegions(request.regions, {
    segmentation: await readLabelled(request.segmentation),
    brain: await readBrain(request.brainPath),
    ...request.landmarks,
    mirrorShiftMm: request.mirrorShiftMm,
  })
  const items = []
  for (const [name, mask] of masks) {
    const part = crop(mask, boundingBox(mask) ?? { start: [0, 0, 0], size: [1, 1, 1] })
    const key = await writeOverlay(request.volumesPath, part)
    items.push({ name, key, volumeMm3: countInside(part) * voxelVolumeMm3(part.grid) })
  }
  return { items, notes }
}
