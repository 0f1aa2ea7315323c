import type { Grid } from '../image/volume'

/** Calls back with each 2 mm voxel and the first of the eight 1 mm voxels in it. */
export function forEachBlock(
  { size }: Pick<Grid, 'size'>,
  visit: (coarse: number, fine: number) => void,
): void {
  for (let z = 0, at = 0; z < size[2]; z += 2) {
    for (let y = 0; y < size[1]; y += 2) {
      for (let x = 0; x < size[0]; x += 2) visit(at++, x + size[0] * (y + size[1] * z))
    }
  }
}

/** From the first of a block's eight voxels to each of them. */
export function blockOffsets({ size: [width, height] }: Pick<Grid, 'size'>): Int32Array {
  return Int32Array.from(
    { length: 8 },
    (_, n) => (n & 1) + width * (((n >> 1) & 1) + height * (n >> 2)),
  )
}
