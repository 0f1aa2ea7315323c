// Where a matrix is small beside the patch, it is counted in a dense table with no branch at all:
// lanes outside the region land in row or column 0, which are never read.
import { addToCell } from './cells'
import { dense } from './memory'
import { voxelCount } from './patch'

/** A cell's index must fit a 16-bit lane, and reading the table back must cost less than it saves. */
export function suitsTable(rows: u32, columns: u32, voxels: u32): bool {
  return rows * columns <= 65536 && rows * columns < 8 * voxels
}

/**
 * A bit for each lane of two masks. V8's `i16x8.bitmask` waits on a scratch register that it does not
 * need, which chains one turn of a loop to the last.
 */
export function laneBits(low: v128, high: v128): u32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))
}

export function increment(address: usize): void {
  store<u32>(address, load<u32>(address) + 1)
}

export function countLanes(table: usize, cell: v128): void {
  // Taking out four lanes at a time is cheaper than taking out each.
  const low = u64(i64x2.extract_lane(cell, 0))
  const high = u64(i64x2.extract_lane(cell, 1))
  increment(table + 4 * (u32(low) & 0xffff))
  increment(table + 4 * (u32(high) & 0xffff))
  increment(table + 4 * (u32(low) >>> 16))
  increment(table + 4 * (u32(high) >>> 16))
  increment(table + 4 * (u32(low >>> 32) & 0xffff))
  increment(table + 4 * (u32(high >>> 32) & 0xffff))
  increment(table + 4 * u32(low >>> 48))
  increment(table + 4 * u32(high >>> 48))
}

/**
 * Neighbours often fall in one cell, and each increment of it waits for the last. So where a table
 * is small beside the patch, each lane counts in a copy of its own.
 */
export function hasCopies(cells: u32): bool {
  return cells <= 2048 && cells * 64 <= voxelCount
}

/** What each lane adds to its cell's index. */
export function laneStarts(cells: u32): v128 {
  return i16x8.mul(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(hasCopies(cells) ? i16(cells) : 0))
}

export function mergeCopies(table: usize, cells: u32): void {
  if (!hasCopies(cells)) return
  const bytes = 4 * cells
  for (let at = table; at < table + bytes; at += 4) {
    let count: u32 = 0
    for (let copy = at; copy < table + 8 * bytes; copy += bytes) count += load<u32>(copy)
    store<u32>(at, count)
  }
  memory.fill(table + bytes, 0, 7 * bytes)
}

/** Moves the table's counts to the matrix; `symmetric` adds its transpose too. */
export function emptyTable(rows: u32, columns: u32, weight: f64, symmetric: bool): void {
  const table = dense
  mergeCopies(table, rows * columns)
  for (let i: u32 = 1; i < rows; i++) {
    for (let j: u32 = 1; j < columns; j++) {
      let count = load<i32>(table + 4 * (i * columns + j))
      if (symmetric) count += load<i32>(table + 4 * (j * columns + i))
      if (count > 0) inline.always(addToCell(i, j, weight * count))
    }
  }
  memory.fill(table, 0, 4 * rows * columns)
}
