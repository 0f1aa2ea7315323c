import { addToCell, indexCells } from './cells'
import { jointStride, jointTable } from './joint-pairs'
import { chunks, lattice } from './memory'
import { chunksEnd, levelCount, voxelCount } from './patch'
import { addTable, countLanes, emptyTable, laneStarts, suitsTable } from './table'

function addPair(i: u32, j: u32, weight: f64, symmetric: bool): void {
  inline.always(addToCell(i, j, weight))
  if (symmetric) inline.always(addToCell(j, i, weight))
}

function addPairsOneByOne(step: isize, weight: f64, symmetric: bool): void {
  indexCells()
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
  const voxels = lattice
  const sides = i16x8.splat(i16(side))
  const starts = laneStarts(side * side)
  for (let chunk = chunks, end = chunksEnd; chunk < end; chunk += 4) {
    const at = voxels + load<u32>(chunk)
    const cell = i16x8.add(i16x8.mul(v128.load(at), sides), v128.load(at + step))
    inline.always(countLanes(i16x8.add(cell, starts)))
  }
  emptyTable(side, side, weight, symmetric)
}

/** Adds the grey levels of every pair of voxels one offset apart to the matrix. */
export function addPairs(offset: i32, weight: f64, symmetric: bool): void {
  const side = levelCount + 1
  const step = 2 * offset
  const counted = jointTable(offset)
  if (counted) addTable(counted, side, side, jointStride(), weight, symmetric)
  else if (suitsTable(side, side, voxelCount)) addPairsThroughTable(step, weight, symmetric)
  else addPairsOneByOne(step, weight, symmetric)
}
