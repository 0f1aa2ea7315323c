import { boundingBox, crop, uncrop } from '../image/box'
import { components } from '../image/components'
import { type Mask, voxelVolumeMm3 } from '../image/volume'
import type { RegionDefinition } from './definition'

/** Removes the connected components that are smaller than the definition allows. */
export function withoutIslands(
  region: Mask,
  { leastIslandMl = 0, leastIslandShare = 0 }: RegionDefinition,
): Mask {
  const box = leastIslandMl + leastIslandShare > 0 && boundingBox(region)
  if (!box) return region
  const { labels, sizes } = components(crop(region, box))
  const minVoxels = Math.max(
    (1000 * leastIslandMl) / voxelVolumeMm3(region.grid),
    leastIslandShare * sizes.reduce((a, b) => Math.max(a, b)),
  )
  const kept = new Uint8Array(labels.length)
  for (let at = 0; at < labels.length; at++)
    if (labels[at] > 0 && sizes[labels[at] - 1] >= minVoxels) kept[at] = 1
  return uncrop(kept, box, region.grid)
}
