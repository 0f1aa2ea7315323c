import type { ViewingJobs } from '../../contract/jobs/viewing'
import { boundingBox, crop } from '../../engine/image/box'
import { type Volume, voxelVolumeMm3 } from '../../engine/image/volume'
import { deriveRegions } from '../../engine/regions/derive'
import { countInside } from '../../engine/regions/sets'
import { readVolume } from '../../formats/image'
import type { Job } from '../job'
import { readBrain, writeOverlay } from './overlay-files'
import { readLabelled } from './volumes'

export const regions: Job<ViewingJobs['viewing.regions']> = async (request) => {
  const scans = new Map<string, Volume>()
  for (const [sequence, path] of Object.entries(request.scanPaths))
    scans.set(sequence, await readVolume(path))
  const { masks, notes } = deriveRegions(request.regions, {
    segmentation: await readLabelled(request.segmentation),
    brain: await readBrain(request.brainPath),
    scanOf: (sequence) => scans.get(sequence),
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
