// Where a matrix is small beside the patch, it is counted in a dense table with no branch at all:
// lanes outside the region land in row or column 0, which are never read.
import { addToCell, cellsEnd, indexCells, setCells } from './cells'
import { cells as cellList, dense } from './memory'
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

/** Adds one to the cell that is this many bytes into the table. */
export function increment(offset: u32): void {
  store<u32>(offset, load<u32>(offset, dense) + 1, dense)
}

/** Taking two lanes out of a vector at a time is cheaper than taking out each. */
function incrementTwo(offsets: u64): void {
  increment(u32(offsets))
  increment(u32(offsets >>> 32))
}

export function countLanes(cell: v128): void {
  const low = i32x4.shl(i32x4.extend_low_i16x8_u(cell), 2)
  const high = i32x4.shl(i32x4.extend_high_i16x8_u(cell), 2)
  inline.always(incrementTwo(i64x2.extract_lane(low, 0)))
  inline.always(incrementTwo(i64x2.extract_lane(low, 1)))
  inline.always(incrementTwo(i64x2.extract_lane(high, 0)))
  inline.always(incrementTwo(i64x2.extract_lane(high, 1)))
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

export function mergeCopies(cells: u32): void {
  const table = dense
  if (!hasCopies(cells)) return
  const bytes = 4 * cells
  for (let at = table; at < table + bytes; at += 4) {
    let count: u32 = 0
    for (let copy = at; copy < table + 8 * bytes; copy += bytes) count += load<u32>(copy)
    store<u32>(at, count)
  }
  memory.fill(table + bytes, 0, 7 * bytes)
}

/** Adds a table's counts to the matrix; `symmetric` adds its transpose too. Its rows are `stride` cells apart. */
export function addTable(
  table: usize,
  rows: u32,
  columns: u32,
  stride: u32,
  weight: f64,
  symmetric: bool,
): void {
  indexCells()
  const isFirst = cellsEnd === cellList
  let end = cellList
  for (let i: u32 = 1; i < rows; i++) {
    for (let j: u32 = 1; j < columns; j++) {
      let count = load<i32>(table + 4 * (i * stride + j))
      if (symmetric) count += load<i32>(table + 4 * (j * stride + i))
      if (isFirst) {
        // Every cell is written, and an empty one is written over by the next.
        store<u64>(end, (u64(j) << 32) | i)
        store<f64>(end, weight * count, 8)
        end += 16 * u32(count > 0)
      } else if (count > 0) inline.always(addToCell(i, j, weight * count))
    }
  }
  if (isFirst) setCells(end)
}

/** Moves the counts of `dense` to the matrix. */
export function emptyTable(rows: u32, columns: u32, weight: f64, symmetric: bool): void {
  mergeCopies(rows * columns)
  addTable(dense, rows, columns, columns, weight, symmetric)
  memory.fill(dense, 0, 4 * rows * columns)
}
