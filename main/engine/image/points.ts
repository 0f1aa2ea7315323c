import { boundingBox, crop } from './box'
import { indexToWorld } from './geometry'
import type { Mask } from './volume'

/** The world positions of a mask's voxel centres, as x, y and z in turn. */
export function pointsOf(mask: Mask): Float64Array {
  const box = boundingBox(mask)
  if (!box) return new Float64Array()
  const { grid, voxels } = crop(mask, box)
  let count = 0
  for (let at = 0; at < voxels.length; at++) if (voxels[at]) count++
  const points = new Float64Array(3 * count)
  const step = [0, 1, 2].map((row) => grid.direction[3 * row] * grid.spacingMm[0])
  for (let z = 0, at = 0, end = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      const start = indexToWorld(grid, [0, y, z])
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (!voxels[at]) continue
        for (let axis = 0; axis < 3; axis++) points[end++] = start[axis] + x * step[axis]
      }
    }
  }
  return points
}
