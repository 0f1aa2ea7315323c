import type { Box } from '../image/box'
import type { Vec3 } from '../image/volume'

/** The voxels within a radius of one, cut off at the edges of a lattice. Called at every voxel. */
export function windowAt(x: number, y: number, z: number, radius: Vec3, size: Vec3): Box {
  const start: Vec3 = [
    Math.max(x - radius[0], 0),
    Math.max(y - radius[1], 0),
    Math.max(z - radius[2], 0),
  ]
  return {
    start,
    size: [
      Math.min(x + radius[0] + 1, size[0]) - start[0],
      Math.min(y + radius[1] + 1, size[1]) - start[1],
      Math.min(z + radius[2] + 1, size[2]) - start[2],
    ],
  }
}
