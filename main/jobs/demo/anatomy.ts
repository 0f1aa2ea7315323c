import { type Anatomy, anatomyOf } from '../../engine/synthetic/anatomy'
import { atlasVolume, readAtlas } from '../../formats/atlas'

let anatomy: Anatomy | undefined

/** A worker prepares it once, for all the patients that it makes. */
export async function readAnatomy(resourcesPath: string): Promise<Anatomy> {
  return (anatomy ??= anatomyOf({
    ...(await readAtlas(resourcesPath)),
    brain: await atlasVolume(resourcesPath, 'brain'),
    head: await atlasVolume(resourcesPath, 'head'),
    depth: await atlasVolume(resourcesPath, 'depth'),
  }))
}
