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

function addPairsThroughTable(step: isize, weight: f64, symmetric: bool): void {
  const side = levelCount + 1
  const table = dense
  const voxels = lattice
  const end = chunksEnd
  const stride = i16x8.splat(i16(side))
  const starts = laneStarts(side * side)
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const at = voxels + load<u32>(chunk)
    const row = i16x8.add(i16x8.mul(v128.load(at), stride), starts)
    inline.always(countLanes(table, i16x8.add(row, v128.load(at + step))))
  }
  emptyTable(side, side, weight, symmetric)
}

/** Adds the grey levels of every pair of voxels one offset apart to the matrix. */
export function addPairs(offset: i32, weight: f64, symmetric: bool): void {
  if (suitsTable(levelCount + 1, levelCount + 1, voxelCount))
    addPairsThroughTable(2 * offset, weight, symmetric)
  else addPairsOneByOne(2 * offset, weight, symmetric)
}
