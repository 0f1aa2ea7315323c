import { indexMap } from './geometry'
import { allocateLike, type Grid, type Volume, voxelCount, type Voxels } from './volume'

/** Add this and floor to round halves up, even with floating-point error. */
export const halfUp = 0.5 + 1e-9

/** The nearest voxel of a volume for each voxel of a grid, in the volume's own number type. */
export function resampleNearest<V extends Voxels>(
  volume: Volume<V>,
  grid: Grid,
  outside: number | 'nearest' = 0,
): Volume<V> {
  const source = volume.voxels
  const [width, height, depth] = volume.grid.size
  const { origin, steps } = indexMap(grid, volume.grid)
  const [ax, ay, az] = steps[0]
  const voxels = allocateLike(source, voxelCount(grid))
  // After only a flip, crop or shift, each row is a contiguous part of a source row, so it is
  // copied as a block.
  const copiesRows = Math.hypot(Math.abs(ax) - 1, ay, az) < 1e-13
  const length = grid.size[0]
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      const x0 = origin[0] + y * steps[1][0] + z * steps[2][0] + halfUp
      const y0 = origin[1] + y * steps[1][1] + z * steps[2][1] + halfUp
      const z0 = origin[2] + y * steps[1][2] + z * steps[2][2] + halfUp
      const low = Math.floor(x0) - (ax < 0 ? length - 1 : 0)
      const isInside = y0 >= 0 && y0 < height && z0 >= 0 && z0 < depth
      if (copiesRows && isInside && low >= 0 && low + length <= width) {
        const from = low + width * ((y0 | 0) + height * (z0 | 0))
        voxels.set(source.subarray(from, from + length), at)
        if (ax < 0) voxels.subarray(at, at + length).reverse()
        at += length
        continue
      }
      const isOutside =
        missesAxis(x0, ax, length, width) ||
        missesAxis(y0, ay, length, height) ||
        missesAxis(z0, az, length, depth)
      if (isOutside && outside !== 'nearest') {
        if (outside !== 0) voxels.fill(outside, at, at + length)
        at += length
        continue
      }
      for (let x = 0; x < length; x++, at++) {
        const i = x0 + x * ax
        const j = y0 + x * ay
        const k = z0 + x * az
        if (i >= 0 && i < width && j >= 0 && j < height && k >= 0 && k < depth) {
          voxels[at] = source[(i | 0) + width * ((j | 0) + height * (k | 0))]
        } else if (outside === 'nearest') {
          voxels[at] =
            source[within(i, width) + width * (within(j, height) + height * within(k, depth))]
        } else {
          voxels[at] = outside
        }
      }
    }
  }
  return { grid, voxels }
}

/** Whether `count` positions in even steps all lie to one side of an axis of this length. */
function missesAxis(first: number, step: number, count: number, length: number): boolean {
  const last = first + (count - 1) * step
  return (first < 0 && last < 0) || (first >= length && last >= length)
}

function within(position: number, length: number): number {
  return Math.min(Math.max(position, 0), length - 1) | 0
}
