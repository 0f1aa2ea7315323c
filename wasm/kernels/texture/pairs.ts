import { addToCell } from './cells'
import { chunks, dense, lattice } from './memory'
import { chunksEnd, levelCount, voxelCount } from './patch'
import { countLanes, emptyTable, laneStarts, suitsTable } from './table'

function addPair(i: u32, j: u32, weight: f64, symmetric: bool): void {
  inline.always(addToCell(i, j, weight))
  if (symmetric) inline.always(addToCell(j, i, weight))
}

function addPairsOneByOne(step: isize, weight: f64, symmetric: bool): void {
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = lattice + load<u32>(chunk)
    const lesser = i16x8.min_u(v128.load(at), v128.load(at + step))
    for (let lanes = i16x8.bitmask(i16x8.ne(lesser, i16x8.splat(0))); lanes; lanes &= lanes - 1) {
      const voxel = at + 2 * ctz(lanes)
      inline.always(addPair(load<u16>(voxel), load<u16>(voxel + step), weight, symmetric))
    }
  }
}

/** The table's cell for each lane of a chunk. */
function cellsOf(at: usize, step: isize, side: v128): v128 {
  return i16x8.add(i16x8.mul(v128.load(at), side), v128.load(at + step))
}

/**
 * With few grey levels, one increment counts two pairs: in a larger table, whose row is one's cell
 * and whose column is the other's. Both marginals are then summed into row 0. Returns the chunk that is left.
 */
function countTwoAtOnce(step: isize, side: u32, cells: u32): usize {
  const table = dense
  const voxels = lattice
  const sides = i16x8.splat(i16(side))
  const stride = i16x8.splat(i16(cells))
  let chunk = chunks
  for (const end = chunksEnd - 4; chunk < end; chunk += 8) {
    const row = inline.always(cellsOf(voxels + load<u32>(chunk), step, sides))
    const column = inline.always(cellsOf(voxels + load<u32>(chunk, 4), step, sides))
    inline.always(countLanes(table, i16x8.add(i16x8.mul(row, stride), column)))
  }
  for (let row: u32 = 1; row < cells; row++) {
    let total = i32x4.splat(0)
    for (let at = table; at < table + 4 * cells; at += 16) {
      const counts = v128.load(at + 4 * cells * row)
      v128.store(at + 4 * cells * row, i32x4.splat(0))
      v128.store(at, i32x4.add(v128.load(at), counts))
      total = i32x4.add(total, counts)
    }
    const halves = i64x2.extract_lane(total, 0) + i64x2.extract_lane(total, 1)
    store<u32>(table + 4 * row, load<u32>(table + 4 * row) + u32(halves) + u32(halves >>> 32))
  }
  return chunk
}

function addPairsThroughTable(step: isize, weight: f64, symmetric: bool): void {
  const side = levelCount + 1
  const table = dense
  const voxels = lattice
  const sides = i16x8.splat(i16(side))
  const starts = laneStarts(side * side)
  const cells = (side * side + 3) & ~3
  let chunk = side <= 16 && cells * cells < voxelCount ? countTwoAtOnce(step, side, cells) : chunks
  for (const end = chunksEnd; chunk < end; chunk += 4) {
    const cell = inline.always(cellsOf(voxels + load<u32>(chunk), step, sides))
    inline.always(countLanes(table, i16x8.add(cell, starts)))
  }
  emptyTable(side, side, weight, symmetric)
}

/** Adds the grey levels of every pair of voxels one offset apart to the matrix. */
export function addPairs(offset: i32, weight: f64, symmetric: bool): void {
  if (suitsTable(levelCount + 1, levelCount + 1, voxelCount))
    addPairsThroughTable(2 * offset, weight, symmetric)
  else addPairsOneByOne(2 * offset, weight, symmetric)
}
