// A neighbourhood holds each step's opposite, so its offsets are even in number.
import { addToCell } from './cells'
import { chunks, lattice, levelSlots, offsets, results, tones } from './memory'
import { chunksEnd, levelCount, voxelCount } from './patch'
import { countLanes, emptyTable, laneStarts, suitsTable } from './table'

/** All ones where a neighbour's level is from `least` to `least + span`. */
function isAlike(neighbours: v128, least: v128, span: v128, isExact: bool): v128 {
  if (isExact) return i16x8.eq(neighbours, least)
  // A level below the least wraps round to a large number.
  return i16x8.le_u(i16x8.sub(neighbours, least), span)
}

/** For each voxel of a chunk, its neighbours within `tolerance` levels. `isExact` says that this is 0. */
function countAlike(at: usize, offsetsEnd: usize, tolerance: i32, isExact: bool): v128 {
  const level = v128.load(at)
  const apart = i16x8.splat(i16(tolerance))
  const least = isExact ? level : i16x8.max_s(i16x8.sub(level, apart), i16x8.splat(1))
  const span = i16x8.sub(i16x8.add(level, apart), least)
  let count = i16x8.splat(0)
  for (let offset = offsets; offset < offsetsEnd; offset += 8) {
    const one = inline.always(isAlike(v128.load(at + 2 * load<i32>(offset)), least, span, isExact))
    const other = inline.always(
      isAlike(v128.load(at + 2 * load<i32>(offset, 4)), least, span, isExact),
    )
    count = i16x8.sub(count, i16x8.add(one, other))
  }
  return count
}

/** Adds each voxel by one more than its number of neighbours within `tolerance` grey levels. */
export function addDependences(offsetCount: u32, tolerance: i32): void {
  const lanes = results
  const offsetsEnd = offsets + 4 * offsetCount
  const columns = offsetCount + 2
  const tabled = suitsTable(levelCount + 1, columns, voxelCount)
  const firstCounts = i16x8.add(
    i16x8.splat(1),
    tabled ? laneStarts((levelCount + 1) * columns) : i16x8.splat(0),
  )
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = lattice + load<u32>(chunk)
    const level = v128.load(at)
    const alike =
      tolerance > 0
        ? inline.always(countAlike(at, offsetsEnd, tolerance, false))
        : inline.always(countAlike(at, offsetsEnd, 0, true))
    const count = i16x8.add(firstCounts, alike)
    if (tabled) {
      inline.always(countLanes(i16x8.add(i16x8.mul(level, i16x8.splat(i16(columns))), count)))
      continue
    }
    v128.store(lanes, count)
    for (let lane = 0; lane < 16; lane += 2) {
      const own = load<u16>(at + lane)
      if (own > 0) inline.always(addToCell(own, load<u16>(lanes + lane), 1))
    }
  }
  if (tabled) emptyTable(levelCount + 1, columns, 1, false)
}

/** Two voxels' distances from their neighbours' mean, each added with a count to its level's tone. */
function addTones(
  at: usize,
  table: usize,
  apart: u32,
  excesses: v128,
  neighbours: v128,
  leastCounted: v128,
): void {
  const one = f64x2.splat(1)
  const found = f64x2.convert_low_i32x4_s(neighbours)
  const gaps = f64x2.div(f64x2.convert_low_i32x4_s(excesses), f64x2.pmax(found, one))
  const counted = v128.and(one, f64x2.ge(found, leastCounted))
  const first = table + 16 * u32(load<u16>(at))
  v128.store(first, f64x2.add(v128.load(first), i64x2.shuffle(counted, gaps, 0, 2)))
  const second = table + apart + 16 * u32(load<u16>(at, 2))
  v128.store(second, f64x2.add(v128.load(second), i64x2.shuffle(counted, gaps, 1, 3)))
}

function addFourTones(
  at: usize,
  table: usize,
  apart: u32,
  levels: v128,
  neighbours: v128,
  sums: v128,
  leastCounted: v128,
): void {
  const excesses = i32x4.abs(i32x4.sub(i32x4.mul(levels, neighbours), sums))
  inline.always(addTones(at, table, apart, excesses, neighbours, leastCounted))
  inline.always(
    addTones(
      at + 4,
      table + 2 * apart,
      apart,
      i64x2.shuffle(excesses, excesses, 1, 1),
      i64x2.shuffle(neighbours, neighbours, 1, 1),
      leastCounted,
    ),
  )
}

/**
 * Writes two numbers for each grey level to `tones`: its voxels, and the sum of their distances from
 * their neighbours' mean. A voxel with no neighbour is left out, or else counted with no distance.
 */
export function sumToneDifferences(offsetCount: u32, countIsolated: bool): void {
  const offsetsEnd = offsets + 4 * offsetCount
  const leastCounted = f64x2.splat(countIsolated ? 0 : 1)
  const zero = i16x8.splat(0)
  // Neighbours are read two at a time, in batches whose levels can be summed in 16 bits.
  const batchBytes = 8 * (32767 / levelCount)
  // Each addition to a tone waits for the last, so with few levels each lane has a table of its own.
  const table = tones
  const hasCopies = levelCount < u32(levelSlots / 8) && levelCount * 64 < voxelCount
  const apart: u32 = hasCopies ? 16 * (levelCount + 1) : 0
  memory.fill(table, 0, 7 * apart + 16 * (levelCount + 1))
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = lattice + load<u32>(chunk)
    let found = i16x8.splat(i16(offsetCount))
    let low = zero
    let high = zero
    for (let offset = offsets; offset < offsetsEnd;) {
      let sum = zero
      for (const end = min(offset + batchBytes, offsetsEnd); offset < end; offset += 8) {
        const one = v128.load(at + 2 * load<i32>(offset))
        const other = v128.load(at + 2 * load<i32>(offset, 4))
        found = i16x8.add(found, i16x8.add(i16x8.eq(one, zero), i16x8.eq(other, zero)))
        sum = i16x8.add(sum, i16x8.add(one, other))
      }
      low = i32x4.add(low, i32x4.extend_low_i16x8_u(sum))
      high = i32x4.add(high, i32x4.extend_high_i16x8_u(sum))
    }
    const level = v128.load(at)
    inline.always(
      addFourTones(
        at,
        table,
        apart,
        i32x4.extend_low_i16x8_u(level),
        i32x4.extend_low_i16x8_u(found),
        low,
        leastCounted,
      ),
    )
    inline.always(
      addFourTones(
        at + 8,
        table + 4 * apart,
        apart,
        i32x4.extend_high_i16x8_u(level),
        i32x4.extend_high_i16x8_u(found),
        high,
        leastCounted,
      ),
    )
  }
  for (let tone = table; tone < table + apart; tone += 16) {
    for (let copy = tone + apart; copy < table + 8 * apart; copy += apart)
      v128.store(tone, f64x2.add(v128.load(tone), v128.load(copy)))
  }
}
