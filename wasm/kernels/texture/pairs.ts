import { addToCell, increment } from './cells'
import { chunks, dense, lattice } from './memory'
import { chunksEnd, levelCount, patchVoxels } from './patch'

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

/** Counts without a branch: pairs with a voxel outside the region land in row or column 0. */
function addPairsThroughTable(step: isize, weight: f64, symmetric: bool): void {
  const side = levelCount + 1
  const table = dense
  const voxels = lattice
  const end = chunksEnd
  const stride = i16x8.splat(i16(side))
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const at = voxels + load<u32>(chunk)
    const cell = i16x8.add(i16x8.mul(v128.load(at), stride), v128.load(at + step))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 0)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 1)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 2)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 3)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 4)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 5)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 6)))
    increment(table + 4 * u32(i16x8.extract_lane_u(cell, 7)))
  }
  for (let i: u32 = 1; i < side; i++) {
    for (let j: u32 = 1; j < side; j++) {
      let count = load<i32>(table + 4 * (i * side + j))
      if (symmetric) count += load<i32>(table + 4 * (j * side + i))
      if (count > 0) inline.always(addToCell(i, j, weight * count))
    }
  }
  memory.fill(table, 0, 4 * side * side)
}

/** Adds the grey levels of every pair of voxels one offset apart to the matrix. */
export function addPairs(offset: i32, weight: f64, symmetric: bool): void {
  // A table's index must fit a 16-bit lane, and reading it back must cost less than it saves.
  if (levelCount < 256 && levelCount * levelCount < 8 * patchVoxels()) {
    addPairsThroughTable(2 * offset, weight, symmetric)
  } else {
    addPairsOneByOne(2 * offset, weight, symmetric)
  }
}
