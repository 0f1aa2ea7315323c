// One tile of a matrix product. Each sum takes its terms in order, as a plain loop would.
// Matrices are f64, by row, `stride` bytes apart, with room to round `rows` and `width` up to 4.
// Imports its memory, and uses none of it for itself.
import { addBlock } from './arithmetic/block'

/**
 * Adds to targets[i][j], for each k, factors[i][k] × sources[k][j], or the square of their gap.
 * Blocks in which j − i is everywhere over `reach`, a multiple of 4, are left out.
 */
export function addTile(
  targets: usize,
  factors: usize,
  sources: usize,
  rows: i32,
  depth: i32,
  width: i32,
  reach: i32,
  stride: usize,
  isGap: bool,
): void {
  for (let j = 0; j < width; j += 4)
    for (let i = max(j - reach, 0); i < rows; i += 4) {
      const row = <usize>i * stride
      const column = (<usize>j) << 3
      const to = targets + row + column
      const by = factors + row
      const from = sources + column
      if (isGap) inline.always(addBlock(to, stride, from, stride, by, stride, 8, depth, true))
      else inline.always(addBlock(to, stride, from, stride, by, stride, 8, depth, false))
    }
}
