import { boundingBox, crop } from '../image/box'
import { components } from '../image/components'
import { type Mask, voxelVolumeMm3 } from '../image/volume'

export interface Lesion {
  /** Cropped to the lesion. */
  readonly mask: Mask
  readonly volumeMl: number
}

/** A mask's connected pieces of at least `leastMl`, the largest first. Voxels that share a corner are connected. */
export function lesionsOf(whole: Mask, leastMl: number): Lesion[] {
  const box = boundingBox(whole)
  if (!box) return []
  const mask = crop(whole, box)
  const { labels, sizes } = components(mask)
  return sizes
    .map((size, n) => ({ label: n + 1, volumeMl: (size * voxelVolumeMm3(mask.grid)) / 1000 }))
    .filter(({ volumeMl }) => volumeMl >= leastMl)
    .sort((a, b) => b.volumeMl - a.volumeMl)
    .flatMap(({ label, volumeMl }) => {
      const voxels = new Uint8Array(labels.length)
      for (let at = 0; at < labels.length; at++) if (labels[at] === label) voxels[at] = 1
      const own = { grid: mask.grid, voxels }
      const around = boundingBox(own)
      return around ? { mask: crop(own, around), volumeMl } : []
    })
}
