// Where a matrix is small beside the patch, it is counted in a dense table with no branch at all:
// lanes outside the region land in row or column 0, which are never read.
import { addToCell } from './cells'
import { dense } from './memory'

/** A cell's index must fit a 16-bit lane, and reading the table back must cost less than it saves. */
export function suitsTable(rows: u32, columns: u32, voxels: u32): bool {
  return rows * columns <= 65536 && rows * columns < 8 * voxels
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

/** Moves the table's counts to the matrix; `symmetric` adds its transpose too. */
export function emptyTable(rows: u32, columns: u32, weight: f64, symmetric: bool): void {
  const table = dense
  for (let i: u32 = 1; i < rows; i++) {
    for (let j: u32 = 1; j < columns; j++) {
      let count = load<i32>(table + 4 * (i * columns + j))
      if (symmetric) count += load<i32>(table + 4 * (j * columns + i))
      if (count > 0) inline.always(addToCell(i, j, weight * count))
    }
  }
  memory.fill(table, 0, 4 * rows * columns)
}
