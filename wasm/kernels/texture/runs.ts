import { addToCell, increment } from './cells'
import { chunks, dense, lattice, scratch } from './memory'
import { chunksEnd, levelCount } from './patch'

function countFour(table: usize, cell: v128): void {
  increment(table + 4 * i32x4.extract_lane(cell, 0))
  increment(table + 4 * i32x4.extract_lane(cell, 1))
  increment(table + 4 * i32x4.extract_lane(cell, 2))
  increment(table + 4 * i32x4.extract_lane(cell, 3))
}

/**
 * Adds the runs along a positive offset to the matrix.
 * Each voxel is counted by its place in its run, which gives the number of runs at least that
 * long; differences then give the number of each length. No run has to be followed.
 */
export function addRuns(offset: u32, weight: f64): void {
  const step = 2 * offset
  const side = levelCount + 1
  const table = dense
  const voxels = lattice
  const places = scratch
  const end = chunksEnd
  const strides = i32x4.splat((side << 16) | 1)
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const at = load<u32>(chunk)
    const level = v128.load(voxels + at)
    let place: v128
    if (offset >= 8) {
      const continues = i16x8.eq(level, v128.load(voxels + at - step))
      place = i16x8.add(v128.and(v128.load(places + at - step), continues), i16x8.splat(1))
    } else {
      // The voxel before may lie in this very chunk.
      for (let lane = at; lane < at + 16; lane += 2) {
        const continues = load<u16>(voxels + lane) === load<u16>(voxels + lane - step)
        store<u16>(places + lane, (load<u16>(places + lane - step) & -i32(continues)) + 1)
      }
      place = v128.load(places + at)
    }
    place = v128.andnot(place, i16x8.eq(level, i16x8.splat(0)))
    v128.store(places + at, place)
    const low = i16x8.shuffle(level, place, 0, 8, 1, 9, 2, 10, 3, 11)
    const high = i16x8.shuffle(level, place, 4, 12, 5, 13, 6, 14, 7, 15)
    inline.always(countFour(table, i32x4.dot_i16x8_s(low, strides)))
    inline.always(countFour(table, i32x4.dot_i16x8_s(high, strides)))
  }
  store<u32>(table, 0)
  for (let level: u32 = 1; level < side; level++) {
    let cell = table + 4 * (side + level)
    for (let length = 1, atLeast = load<i32>(cell); atLeast > 0; length++) {
      store<i32>(cell, 0)
      cell += 4 * side
      const longer = load<i32>(cell)
      if (atLeast > longer) addToCell(level, length, weight * (atLeast - longer))
      atLeast = longer
    }
  }
}
