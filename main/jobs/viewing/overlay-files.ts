import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Mask, Volume } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { writeVolume } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'

export async function readBrain(path: string | null): Promise<Mask | undefined> {
  return path ? labelMask(await readSegmentation(path)) : undefined
}

/**
 * Writes an overlay under a random key, and returns that key. The content key belongs to the cache
 * entry that lists the overlay.
 */
export async function writeOverlay(volumesPath: string, volume: Volume): Promise<string> {
  const key = randomBytes(16).toString('hex')
  await writeVolume(join(volumesPath, `${key}.nrrd`), volume)
  return key
}
