// No run is followed. Each voxel gets its place in its run, one more than the voxel before; the ends
// of runs of two or more are packed into a list and counted; runs of one are the voxels left over.
import { addToCell } from './cells'
import { chunks, dense, lattice, packings, scratch, zones } from './memory'
import { chunksEnd, levelCount, levelHistogram, longestSide } from './patch'
import { countLanes, increment, laneBits } from './table'

/** No run that was last listed is longer. */
let longestRun: u32 = 0

/**
 * Lists in `zones` each longer run's cell in a table of lengths by levels; returns the list's end.
 * `isFar` says that a step always leaves the chunk, as it does in all directions but one. A cell is
 * listed as u16 if the table `isSmall`, and otherwise as u32.
 */
function listLongerRuns(step: u32, isFar: bool, isSmall: bool): usize {
  const voxels = lattice
  const places = scratch
  const swizzles = packings
  const end = chunksEnd
  const zero = i16x8.splat(0)
  // V8 would build a constant anew at every turn of the loop.
  const one = i16x8.splat(i16(step > 0))
  const sides = i16x8.splat(i16(levelCount + 1))
  const strides = i32x4.splat(((levelCount + 1) << 16) | 1)
  let longest = zero
  let list = zones
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const at = load<u32>(chunk)
    const level = v128.load(voxels + at)
    const continues = v128.andnot(
      i16x8.eq(level, v128.load(voxels + at - step)),
      i16x8.eq(level, zero),
    )
    let place: v128
    if (isFar) {
      place = i16x8.add(v128.and(v128.load(places + at - step), continues), one)
    } else if (step === 2) {
      // A prefix sum that restarts where a run does, by doubling the reach three times.
      const carried = v128.and(v128.load16_lane(places + at - 2, zero, 0), continues)
      let open = continues
      place = i16x8.add(carried, one)
      place = i16x8.add(
        place,
        v128.and(i16x8.shuffle(zero, place, 7, 8, 9, 10, 11, 12, 13, 14), open),
      )
      open = v128.and(open, i16x8.shuffle(zero, open, 7, 8, 9, 10, 11, 12, 13, 14))
      place = i16x8.add(
        place,
        v128.and(i16x8.shuffle(zero, place, 6, 7, 8, 9, 10, 11, 12, 13), open),
      )
      open = v128.and(open, i16x8.shuffle(zero, open, 6, 7, 8, 9, 10, 11, 12, 13))
      place = i16x8.add(place, v128.and(i16x8.shuffle(zero, place, 4, 5, 6, 7, 8, 9, 10, 11), open))
    } else {
      // In a narrow patch the voxel before may lie in this very chunk.
      for (let lane = at; lane < at + 16; lane += 2) {
        const own = load<u16>(voxels + lane)
        const same = own > 0 && own === load<u16>(voxels + lane - step)
        store<u16>(places + lane, (load<u16>(places + lane - step) & -i32(same)) + 1)
      }
      place = v128.load(places + at)
    }
    v128.store(places + at, place)
    longest = i16x8.max_u(longest, place)
    const goesOn = i16x8.eq(level, v128.load(voxels + at + step))
    const ends = inline.always(laneBits(v128.andnot(continues, goesOn), zero))
    const swizzle = v128.load(swizzles + 16 * ends)
    if (isSmall) {
      v128.store(list, i8x16.swizzle(i16x8.add(i16x8.mul(place, sides), level), swizzle))
      list += 2 * popcnt(ends)
      continue
    }
    const levels = i8x16.swizzle(level, swizzle)
    const lengths = i8x16.swizzle(place, swizzle)
    const low = i16x8.shuffle(levels, lengths, 0, 8, 1, 9, 2, 10, 3, 11)
    const high = i16x8.shuffle(levels, lengths, 4, 12, 5, 13, 6, 14, 7, 15)
    v128.store(list, i32x4.dot_i16x8_s(low, strides))
    v128.store(list, i32x4.dot_i16x8_s(high, strides), 16)
    list += 4 * popcnt(ends)
  }
  longest = i16x8.max_u(longest, i64x2.shuffle(longest, longest, 1, 0))
  longest = i16x8.max_u(longest, i32x4.shuffle(longest, longest, 1, 0, 2, 3))
  longestRun = max(i16x8.extract_lane_u(longest, 0), i16x8.extract_lane_u(longest, 1))
  return list
}

/** Counts the longer runs in `dense`, and returns whether there are any. */
function countLongerRuns(step: u32): bool {
  const list = zones
  const isFar = step >= 16
  if ((levelCount + 1) * (longestSide + 1) > 65536) {
    const end = inline.always(listLongerRuns(step, isFar, false))
    for (let run = list; run < end; run += 4) increment(4 * load<u32>(run))
    return end > list
  }
  const end = isFar ? listFarRuns(step) : listNearRuns(step)
  let run = list
  for (; run + 16 <= end; run += 16) inline.always(countLanes(v128.load(run)))
  for (; run < end; run += 2) increment(4 * u32(load<u16>(run)))
  return end > list
}

function listFarRuns(step: u32): usize {
  return inline.always(listLongerRuns(step, true, true))
}

function listNearRuns(step: u32): usize {
  return inline.always(listLongerRuns(step, false, true))
}

/**
 * Adds the runs along a positive offset to the matrix. With `unlessAllSingle` it adds nothing, and
 * returns false, where every run is one voxel long.
 */
export function addRuns(offset: u32, weight: f64, unlessAllSingle: bool): bool {
  const side = levelCount + 1
  const table = dense
  const histogram = levelHistogram()
  if (!countLongerRuns(2 * offset) && unlessAllSingle) return false
  for (let level: u32 = 1; level < side; level++) {
    let left = load<i32>(histogram + 4 * level)
    for (let length: u32 = 2; length <= longestRun && left > 0; length++) {
      const cell = table + 4 * (length * side + level)
      const count = load<i32>(cell)
      if (count === 0) continue
      store<i32>(cell, 0)
      addToCell(level, length, weight * count)
      left -= count * length
    }
    if (left > 0) addToCell(level, 1, weight * left)
  }
  return true
}
