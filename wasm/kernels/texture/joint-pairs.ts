// With few grey levels, one increment counts a voxel's pairs in several directions: in a table with an
// axis for its own level and one for each neighbour's. Each direction's pairs are a marginal of that table.
import { chunks, dense, lattice, offsets, pairTables } from './memory'
import { chunksEnd, levelCount, patchNumber, voxelCount } from './patch'
import { countLanes } from './table'

const maxDirections = 7
const maxExpected = 256
/** `pairTables` starts with this many offsets, whose pairs will be asked for in turn on one patch. */
let expectedCount: u32 = 0
let expectedPatch: u32 = 0
/** The stretch of them that was counted last. */
let firstCounted: u32 = 0
let endCounted: u32 = 0

/** Says that the pairs of these `offsets` will be asked for next. */
export function expectPairs(offsetCount: u32): void {
  expectedCount = min(offsetCount, maxExpected)
  expectedPatch = patchNumber
  endCounted = 0
  memory.copy(pairTables, offsets, 4 * expectedCount)
}

/** The cells from one row of a table to the next, which make whole vectors. */
export function jointStride(): u32 {
  return (levelCount + 4) & ~3
}

function tableAt(direction: u32): usize {
  return pairTables + 4 * maxExpected + 4 * direction * jointStride() * (levelCount + 1)
}

/** A cell's index must fit a 16-bit lane, and summing the table must cost less than it saves. */
function directionsThatFit(wanted: u32): u32 {
  let directions: u32 = 0
  for (let cells = jointStride(); directions < min(wanted, maxDirections); directions++) {
    cells *= levelCount + 1
    if (cells > 65536 || cells * (directions + 1) > voxelCount) break
  }
  return directions
}

/** The first neighbour's level is a cell's slowest axis, and the voxel's own is the fastest. */
function countJointly(steps: usize, directions: u32): void {
  const voxels = lattice
  const sides = i16x8.splat(i16(levelCount + 1))
  const strides = i16x8.splat(i16(jointStride()))
  for (let chunk = chunks, end = chunksEnd; chunk < end; chunk += 4) {
    const at = voxels + load<u32>(chunk)
    let row = v128.load(at + 2 * load<i32>(steps))
    for (let n: u32 = 1; n < directions; n++)
      row = i16x8.add(i16x8.mul(row, sides), v128.load(at + 2 * load<i32>(steps + 4 * n)))
    inline.always(countLanes(i16x8.add(i16x8.mul(row, strides), v128.load(at))))
  }
}

/**
 * Sums the slowest axis out of the table, which is `blockBytes` long for each of its levels, and leaves the
 * sum in the first block. The pairs of that axis go to `target`, by the voxel's level and then the neighbour's.
 */
function sumOutAxis(blockBytes: u32, target: usize): void {
  const rowBytes: u32 = 4 * jointStride()
  for (let level: u32 = 1; level <= levelCount; level++) {
    const block = level * blockBytes
    for (let column: u32 = 0; column < rowBytes; column += 16) {
      let total = i32x4.splat(0)
      for (let at = column; at < blockBytes; at += rowBytes) {
        const counts = v128.load(block + at, dense)
        v128.store(block + at, i32x4.splat(0), dense)
        v128.store(at, i32x4.add(v128.load(at, dense), counts), dense)
        total = i32x4.add(total, counts)
      }
      const to = target + rowBytes * (column / 4) + 4 * level
      const left = levelCount - column / 4
      v128.store32_lane(to, total, 0)
      if (left > 0) v128.store32_lane(to + rowBytes, total, 1)
      if (left > 1) v128.store32_lane(to + 2 * rowBytes, total, 2)
      if (left > 2) v128.store32_lane(to + 3 * rowBytes, total, 3)
    }
  }
}

/**
 * The table of an expected offset's pairs, which are counted together with those of the next few, unless
 * they have been already. It is 0 for any other offset, and where no two directions fit one table.
 */
export function jointTable(offset: i32): usize {
  if (expectedPatch !== patchNumber) return 0
  let first: u32 = 0
  while (first < expectedCount && load<i32>(pairTables + 4 * first) !== offset) first++
  if (first >= firstCounted && first < endCounted) return tableAt(first - firstCounted)
  const directions = directionsThatFit(expectedCount - first)
  if (directions < 2) return 0
  countJointly(pairTables + 4 * first, directions)
  let blockBytes: u32 = 4 * jointStride()
  for (let n: u32 = 1; n < directions; n++) blockBytes *= levelCount + 1
  for (let n: u32 = 0; n < directions; n++, blockBytes /= levelCount + 1)
    sumOutAxis(blockBytes, tableAt(n))
  memory.fill(dense, 0, 4 * jointStride())
  firstCounted = first
  endCounted = first + directions
  return tableAt(0)
}
