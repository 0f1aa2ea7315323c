import { boundingBox, crop } from './box'
import { indexToWorld } from './geometry'
import type { Mask } from './volume'

/** The world positions of a mask's voxel centres, as x, y and z in turn. */
export function pointsOf(mask: Mask): Float64Array {
  const box = boundingBox(mask)
  if (!box) return new Float64Array()
  const { grid, voxels } = crop(mask, box)
  const points: number[] = []
  const step = [0, 1, 2].map((row) => grid.direction[3 * row] * grid.spacingMm[0])
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      const start = indexToWorld(grid, [0, y, z])
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (voxels[at])
          points.push(start[0] + x * step[0], start[1] + x * step[1], start[2] + x * step[2])
      }
    }
  }
  return Float64Array.from(points)
}
