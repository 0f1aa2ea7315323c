// Passes over a list of float64 values. main/engine/features/intensity/distribution.ts is the only caller.
// Imports its memory: four results, the tables below, and then 18 bytes for each value.
export const bucketCount = 4096
export const results: usize = 64
export const sizes: usize = 128
/** Neighbours often tie, and each increment of a count waits for the last. So four take turns in four tables. */
const copies = 4
const levelSlots = 65536
/** The grey levels' edges (f64), as the caller wrote them, and their numbers of values (u32). */
export const edges: usize = sizes + 4 * copies * bucketCount
export const tallies: usize = edges + 8 * levelSlots
export const values: usize = tallies + 4 * levelSlots

function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1)
}

/** The loops read in pairs, so a list is followed by a value that adds nothing. Returns its end. */
function padWith(count: u32, neutral: f64): usize {
  store<f64>(values + 8 * count, neutral)
  return values + 8 * count
}

/** Results: the least value, the greatest, and the sum. */
export function findRange(count: u32): void {
  let least = f64x2.splat(Infinity)
  let greatest = f64x2.splat(-Infinity)
  let sum = f64x2.splat(0)
  let at = values
  // Eight values are combined among themselves first, so that few steps wait for the one before.
  for (const end = values + 8 * (count & ~7); at < end; at += 64) {
    const a = v128.load(at),
      b = v128.load(at, 16),
      c = v128.load(at, 32),
      d = v128.load(at, 48)
    least = f64x2.pmin(least, f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d)))
    greatest = f64x2.pmax(greatest, f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d)))
    sum = f64x2.add(sum, f64x2.add(f64x2.add(a, b), f64x2.add(c, d)))
  }
  let low = min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1))
  let high = max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1))
  let whole = total(sum)
  for (; at < values + 8 * count; at += 8) {
    const value = load<f64>(at)
    low = min(low, value)
    high = max(high, value)
    whole += value
  }
  store<f64>(results, low)
  store<f64>(results, high, 8)
  store<f64>(results, whole, 16)
}

/** Results: the means of |d|, d², d³ and d⁴, where d is a value less the mean. */
export function findMoments(count: u32, mean: f64): void {
  const centre = f64x2.splat(mean)
  let absolute = f64x2.splat(0)
  let second = absolute
  let third = absolute
  let fourth = absolute
  for (let at = values, end = padWith(count, mean); at < end; at += 16) {
    const deviation = f64x2.sub(v128.load(at), centre)
    const square = f64x2.mul(deviation, deviation)
    absolute = f64x2.add(absolute, f64x2.abs(deviation))
    second = f64x2.add(second, square)
    third = f64x2.add(third, f64x2.mul(square, deviation))
    fourth = f64x2.add(fourth, f64x2.mul(square, square))
  }
  store<f64>(results, total(absolute) / count)
  store<f64>(results, total(second) / count, 8)
  store<f64>(results, total(third) / count, 16)
  store<f64>(results, total(fourth) / count, 24)
}

/** Results: the means of d and |d| over the values within limits, where d is a value less a centre. */
export function findDeviation(count: u32, low: f64, high: f64, centre: f64): void {
  const lows = f64x2.splat(low)
  const highs = f64x2.splat(high)
  const centres = f64x2.splat(centre)
  let found = i64x2.splat(0)
  let signed = f64x2.splat(0)
  let absolute = signed
  for (let at = values, end = padWith(count, NaN); at < end; at += 16) {
    const pair = v128.load(at)
    const within = v128.and(f64x2.ge(pair, lows), f64x2.le(pair, highs))
    const deviation = v128.and(f64x2.sub(pair, centres), within)
    found = i64x2.sub(found, within)
    signed = f64x2.add(signed, deviation)
    absolute = f64x2.add(absolute, f64x2.abs(deviation))
  }
  const number = f64(i64x2.extract_lane(found, 0) + i64x2.extract_lane(found, 1))
  store<f64>(results, total(signed) / number)
  store<f64>(results, total(absolute) / number, 8)
}

function bucketsAt(count: u32): usize {
  return values + 8 * count + 32
}

function outputAt(count: u32): usize {
  return (bucketsAt(count) + 2 * count + 135) & ~7
}

/** Adding 2^52 rounds to a whole number, which is left in the low bits. */
const rounder: f64 = 4503599627370496.0

/** The nearest whole numbers from 0 to `highest`, each plus `rounders`. */
function rounded(places: v128, highest: v128, rounders: v128): v128 {
  return f64x2.add(f64x2.pmin(highest, f64x2.pmax(f64x2.splat(0), places)), rounders)
}

/**
 * Lists (u16) the nearest whole numbers to (value − least) × perUnit for four values, each plus what
 * `rounders` has above `rounder`. Returns, for each lane, the further that a value was moved.
 */
function listFour(
  at: usize,
  list: usize,
  least: v128,
  perUnit: v128,
  highest: v128,
  rounders: v128,
): v128 {
  const low = f64x2.mul(f64x2.sub(v128.load(at), least), perUnit)
  const high = f64x2.mul(f64x2.sub(v128.load(at, 16), least), perUnit)
  const first = inline.always(rounded(low, highest, rounders))
  const second = inline.always(rounded(high, highest, rounders))
  const four = i32x4.shuffle(first, second, 0, 2, 4, 6)
  v128.store64_lane(list, i16x8.narrow_i32x4_u(four, four), 0)
  return f64x2.pmax(
    f64x2.abs(f64x2.sub(low, f64x2.sub(first, rounders))),
    f64x2.abs(f64x2.sub(high, f64x2.sub(second, rounders))),
  )
}

function increment(address: usize): void {
  store<u32>(address, load<u32>(address) + 1)
}

/** Counts how often each number below `length` is in a list (u16). The table has room for its copies. */
function countListed(list: usize, count: u32, table: usize, length: u32, tables: u32): void {
  const apart = tables > 1 ? 4 * length : 0
  memory.fill(table, 0, 4 * length * tables)
  let at = list
  for (const end = list + 2 * (count & ~3); at < end; at += 8) {
    increment(table + 4 * u32(load<u16>(at)))
    increment(table + apart + 4 * u32(load<u16>(at, 2)))
    increment(table + 2 * apart + 4 * u32(load<u16>(at, 4)))
    increment(table + 3 * apart + 4 * u32(load<u16>(at, 6)))
  }
  for (; at < list + 2 * count; at += 2) increment(table + 4 * u32(load<u16>(at)))
  for (let bin = table; bin < table + apart; bin += 4) {
    const others = load<u32>(bin + apart) + load<u32>(bin + 2 * apart) + load<u32>(bin + 3 * apart)
    store<u32>(bin, load<u32>(bin) + others)
  }
}

/** Several tables repay clearing and adding them up only for a list that is much longer. */
function tablesFor(count: u32, length: u32): u32 {
  return length <= u32(bucketCount) && count > 4 * length ? copies : 1
}

/** Notes each value's bucket, of equal widths from `least`, and counts the buckets' sizes. */
export function fillBuckets(count: u32, least: f64, perUnit: f64): void {
  const buckets = bucketsAt(count)
  const leasts = f64x2.splat(least)
  const perUnits = f64x2.splat(perUnit)
  const highests = f64x2.splat(bucketCount - 1)
  const rounders = f64x2.splat(rounder)
  for (let n: u32 = 0; n < count; n += 4) {
    inline.always(listFour(values + 8 * n, buckets + 2 * n, leasts, perUnits, highests, rounders))
  }
  countListed(buckets, count, sizes, bucketCount, tablesFor(count, bucketCount))
  memory.fill(buckets + 2 * count, 0xff, 128)
}

/** A bit for each of 16 numbers (u16) that is the wanted one. */
function matches(at: usize, wanted: v128): u64 {
  const low = i16x8.eq(v128.load(at), wanted)
  return u32(i8x16.bitmask(i8x16.narrow_i16x8_s(low, i16x8.eq(v128.load(at, 16), wanted))))
}

/** Copies out one bucket's values, and returns where they are. */
export function gatherBucket(count: u32, bucket: u32): usize {
  const buckets = bucketsAt(count)
  const first = outputAt(count)
  const wanted = i16x8.splat(i16(bucket))
  let end = first
  // The end of the inner loop is rarely predicted, so it takes 64 values at a time.
  for (let n: u32 = 0; n < count; n += 64) {
    const at = buckets + 2 * n
    let lanes =
      inline.always(matches(at, wanted)) |
      (inline.always(matches(at + 32, wanted)) << 16) |
      (inline.always(matches(at + 64, wanted)) << 32) |
      (inline.always(matches(at + 96, wanted)) << 48)
    for (; lanes; lanes &= lanes - 1) {
      store<f64>(end, load<f64>(8 * (n + u32(ctz(lanes))), values))
      end += 8
    }
  }
  return first
}

/** Moves a guessed level (u16) to the one whose edges hold the value. */
function correctLevel(guess: usize, value: f64): void {
  let level = u32(load<u16>(guess))
  while (value < load<f64>(8 * level, edges - 8)) level--
  while (value >= load<f64>(8 * level, edges)) level++
  store<u16>(guess, level)
}

/**
 * Lists and tallies each value's grey level (u16), and returns where the list is. Level k lies from
 * edge k - 1 up to edge k. A multiplication guesses it, and near an edge the edges have the last word.
 */
export function findLevels(count: u32, levelCount: i32, low: f64, perUnit: f64): usize {
  const levels = outputAt(count)
  const centre = low + 0.5 / perUnit
  // No edge is nearer than this to the middle of a level, so a value that is nearer needs no check.
  let clearance: f64 = 0.5
  for (let k = 1; k < levelCount; k++) {
    const place = (load<f64>(8 * k, edges) - centre) * perUnit
    clearance = min(clearance, min(place - (k - 1), k - place))
  }
  const clearances = f64x2.splat(clearance - 1e-9)
  const centres = f64x2.splat(centre)
  const perUnits = f64x2.splat(perUnit)
  const highests = f64x2.splat(levelCount - 1)
  const rounders = f64x2.splat(rounder + 1)
  for (let n: u32 = 0; n < count; n += 4) {
    const offCentre = inline.always(
      listFour(values + 8 * n, levels + 2 * n, centres, perUnits, highests, rounders),
    )
    if (i64x2.bitmask(f64x2.lt(offCentre, clearances)) === 3) continue
    for (let m = n; m < min(n + 4, count); m++)
      inline.always(correctLevel(levels + 2 * m, load<f64>(8 * m, values)))
  }
  countListed(levels, count, tallies, levelCount + 1, tablesFor(count, levelCount + 1))
  return levels
}
