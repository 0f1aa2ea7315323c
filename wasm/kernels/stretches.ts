// Finds the parts of a volume that are not zero. Imports its memory. image/stretches.ts fills it.

/**
 * Lists the 32-byte blocks, from address 0, that start or end a stretch of blocks that are not all
 * zero. Returns how many it listed.
 */
export function findEdges(blockCount: i32, isInside: bool, edges: usize): i32 {
  let count = 0
  for (let block = 0, at: usize = 0; block < blockCount; block++, at += 32) {
    if (v128.any_true(v128.or(v128.load(at), v128.load(at, 16))) === isInside) continue
    isInside = !isInside
    store<i32>(edges + (count++ << 2), block)
  }
  return count
}
