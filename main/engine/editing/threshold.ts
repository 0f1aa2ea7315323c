import { resampleNearest } from '../image/nearest'
import type { Mask, Volume } from '../image/volume'
import type { Range } from './appearance'

/** The voxels of a mask at which an image, on any grid, lies within a range. */
export function threshold(image: Volume, { grid, voxels }: Mask, [low, high]: Range): Mask {
  const levels = resampleNearest(image, grid).voxels
  const kept = new Uint8Array(voxels.length)
  for (let at = 0; at < kept.length; at++) {
    if (levels[at] >= low && levels[at] <= high) kept[at] = voxels[at]
  }
  return { grid, voxels: kept }
}
