import { join } from 'node:path'
import type { Atlas } from '../engine/atlas/atlas'
import type { Volume } from '../engine/image/volume'
import { readVolume } from './image'

const read = new Map<string, Promise<Volume>>()

/** One of the volumes in `resources/atlas`. A worker caches each, so callers must not modify it. */
export function atlasVolume(
  resourcesPath: string,
  name: 'head' | 'brain' | 'depth' | 'structures' | 'tissues',
): Promise<Volume> {
  const path = join(resourcesPath, 'atlas', `${name}.nii.gz`)
  const volume = read.get(path) ?? readVolume(path)
  read.set(path, volume)
  return volume
}

export async function readAtlas(resourcesPath: string): Promise<Atlas> {
  return {
    structures: await atlasVolume(resourcesPath, 'structures'),
    tissues: await atlasVolume(resourcesPath, 'tissues'),
  }
}
