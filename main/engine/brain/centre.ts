import { indexToWorld } from '../image/geometry'
import type { Mask, Vec3 } from '../image/volume'

/** Null for an empty mask. */
export function centreOfMassMm({ grid, voxels }: Mask): Vec3 | null {
  let [count, sumX, sumY, sumZ] = [0, 0, 0, 0]
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (voxels[at] === 0) continue
        count++
        sumX += x
        sumY += y
        sumZ += z
      }
    }
  }
  return count > 0 ? indexToWorld(grid, [sumX / count, sumY / count, sumZ / count]) : null
}
