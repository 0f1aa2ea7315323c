// Haralick's features of a window that slides along the rows of a slice. Its pairs of neighbours are
// counted in four histograms, and a step changes only the pairs of its first and last columns. Every
// running sum is a whole number, in fixed point where need be, so that a window's values do not
// depend on the way to it.
import { exp } from '../arithmetic/exp'

/** A slice's grey levels (u16, from 1), with `row` bytes from one row to the next. */
let levels: usize = 0
let row: u32 = 0
let width: i32 = 0
let height: i32 = 0
let radius: i32 = 0
let levelCount: u32 = 0
/** The start of the tables below. They have fixed places, which leaves the loop over pairs its registers. */
let tables: usize = 0
const maxLevels = 1024
/** Counts (u32) by level, by a pair's difference and sum of levels, and by both. All zero between calls. */
const byLevel = 0
const byDifference = byLevel + 4 * (maxLevels + 16)
const bySum = byDifference + 4 * (maxLevels + 16)
/** What a pair adds, by its sum s: s and s² (u32). By its difference k: k and k² (u32), and 1 / (1 + k²) in fixed point. */
const ofSum = bySum + 8 * (maxLevels + 16)
const ofDifference = ofSum + 16 * (maxLevels + 16)
const byCell = ofDifference + 16 * (maxLevels + 16)
/** n log₂ n by n, in fixed point (i64), where 1 is `unit`. */
let terms: usize = 0
let unit: f64 = 0
/**
 * The pairs of two neighbouring columns, each as two offsets (u32) from the top of the first: those
 * within the first column, those between the two, and those within the second.
 */
let pairList: usize = 0

// Sums over the window's pairs (i, j), each counted one way only, with s = i + j and k = |i − j|.
let sums: i64 = 0
let sumSquares: i64 = 0
let differences: i64 = 0
let differenceSquares: i64 = 0
/** Σ 1 / (1 + k²). */
let closeness: i64 = 0
/** Half the sum of the symmetric matrix's squared counts. */
let cellSquares: i64 = 0
/** Σ n log₂ n over each histogram. */
let levelTerms: i64 = 0
let sumTerms: i64 = 0
let differenceTerms: i64 = 0
let cellTerms: i64 = 0

/** The tables need 50 kB and 4 bytes for each cell, and `pairs` room for 5 to each row of a window. */
export function prepareHaralick(
  slice: usize,
  sliceWidth: i32,
  sliceHeight: i32,
  windowRadius: i32,
  greyLevels: u32,
  tablesAt: usize,
  termTable: usize,
  pairs: usize,
  fixedPointUnit: f64,
): void {
  levels = slice
  row = 2 * sliceWidth
  width = sliceWidth
  height = sliceHeight
  radius = windowRadius
  levelCount = greyLevels
  tables = tablesAt
  terms = termTable
  pairList = pairs
  unit = fixedPointUnit
  memory.fill(tables, 0, byCell + 4 * greyLevels * (greyLevels + 1))
  for (let s: u32 = 0; s <= 2 * greyLevels; s++)
    store<u64>(tables + 8 * s, u64(s) | (u64(s * s) << 32), ofSum)
  for (let k: u32 = 0; k < greyLevels; k++) {
    store<u64>(tables + 16 * k, u64(k) | (u64(k * k) << 32), ofDifference)
    store<i64>(tables + 16 * k, i64(nearest(unit / f64(1 + k * k))), ofDifference + 8)
  }
}

/** How much the terms of some counts grew by one each, given the sum of their terms before and after. */
function growth(both: v128): i64 {
  return i64x2.extract_lane(both, 1) - i64x2.extract_lane(both, 0)
}

function termOf(count: u32): i64 {
  return load<i64>(terms + 8 * count)
}

function signed(change: i64, adds: bool): i64 {
  return adds ? change : -change
}

function listPair(at: usize, one: u32, other: u32): usize {
  store<u32>(at, one)
  store<u32>(at, other, 4)
  return at + 8
}

function listPairs(rows: u32): void {
  let at = pairList
  for (let y = row; y < rows * row; y += row) at = listPair(at, y - row, y)
  for (let y: u32 = 0; y < rows * row; y += row) at = listPair(at, y, y + 2)
  for (let y = row; y < rows * row; y += row)
    at = listPair(listPair(at, y - row, y + 2), y, y - row + 2)
  for (let y = row; y < rows * row; y += row) at = listPair(at, y - row + 2, y + 2)
}

/** Adds or takes away `count` of the listed pairs, from the `first` on, for the columns at `top`. */
function changePairs(top: usize, first: u32, count: u32, adds: bool): void {
  const base = tables
  const side = levelCount
  const step = adds ? 1 : -1
  // One load at a count gives the terms of its lesser value and of its greater one.
  const lesser = terms - (adds ? 0 : 8)
  let ofCells = i64x2.splat(0)
  let ofSums = ofCells
  let ofDifferences = ofCells
  let sumMoments = ofCells
  let differenceMoments = ofCells
  let squares: u32 = 0
  for (let pair = pairList + 8 * first, end = pair + 8 * count; pair < end; pair += 8) {
    const i = i32(load<u16>(top + load<u32>(pair)))
    const j = i32(load<u16>(top + load<u32>(pair, 4)))
    const s = u32(i + j)
    const k = u32(abs(i - j))
    const cell = base + 4 * (k * side + (s >> 1))
    const alike = load<u32>(cell, byCell)
    store<u32>(cell, alike + step, byCell)
    ofCells = i64x2.add(ofCells, v128.load(lesser + 8 * alike))
    // A pair of equal levels counts twice in one cell, and any other once in each of two.
    squares += (2 * alike + step) << u32(k === 0)
    const sameSum = load<u32>(base + 4 * s, bySum)
    store<u32>(base + 4 * s, sameSum + step, bySum)
    ofSums = i64x2.add(ofSums, v128.load(lesser + 8 * sameSum))
    const sameDifference = load<u32>(base + 4 * k, byDifference)
    store<u32>(base + 4 * k, sameDifference + step, byDifference)
    ofDifferences = i64x2.add(ofDifferences, v128.load(lesser + 8 * sameDifference))
    sumMoments = i64x2.add(sumMoments, v128.load64_zero(base + 8 * s, ofSum))
    differenceMoments = i64x2.add(differenceMoments, v128.load(base + 16 * k, ofDifference))
  }
  sums += signed(i32x4.extract_lane(sumMoments, 0), adds)
  sumSquares += signed(i32x4.extract_lane(sumMoments, 1), adds)
  differences += signed(i32x4.extract_lane(differenceMoments, 0), adds)
  differenceSquares += signed(i32x4.extract_lane(differenceMoments, 1), adds)
  closeness += signed(i64x2.extract_lane(differenceMoments, 1), adds)
  cellSquares += signed(squares, adds)
  cellTerms += signed(growth(ofCells), adds)
  sumTerms += signed(growth(ofSums), adds)
  differenceTerms += signed(growth(ofDifferences), adds)
}

/** Each voxel of a column is in `across` pairs, and in `along` more for each voxel above or below it. */
function changeLevels(at: usize, rows: u32, across: u32, along: u32, adds: bool): void {
  let change: i64 = 0
  for (let n: u32 = 0; n < rows; n++, at += row) {
    const amount = across + along * (u32(n > 0) + u32(n + 1 < rows))
    const level = tables + 4 * u32(load<u16>(at))
    const before = load<u32>(level, byLevel)
    const after = adds ? before + amount : before - amount
    store<u32>(level, after, byLevel)
    change += termOf(after) - termOf(before)
  }
  levelTerms += change
}

/** Adds or takes away a column at one end of the window. The next is `beside` bytes away: 0 if there is none. */
function changeColumn(at: usize, beside: i32, rows: u32, adds: bool): void {
  const isAlone = beside === 0
  const count = isAlone ? rows - 1 : 4 * rows - 3
  inline.always(changePairs(at + min(beside, 0), beside < 0 ? rows - 1 : 0, count, adds))
  inline.always(changeLevels(at, rows, isAlone ? 0 : 1, isAlone ? 1 : 2, adds))
  if (!isAlone) inline.always(changeLevels(at + beside, rows, 1, 1, adds))
}

function addColumn(at: usize, beside: i32, rows: u32): void {
  inline.always(changeColumn(at, beside, rows, true))
}

function removeColumn(at: usize, beside: i32, rows: u32): void {
  inline.always(changeColumn(at, beside, rows, false))
}

/**
 * Writes the 13 features of a window of this many pairs, `stride` bytes apart, in the order of
 * `haralickNames`. A flat window has PyRadiomics' values, and one with no pair has NaN.
 */
function writeFeatures(to: usize, stride: u32, pairs: u32): void {
  if (pairs === 0) {
    for (let n: u32 = 0; n < 13; n++) store<f64>(to + n * stride, NaN)
    return
  }
  const count = f64(i32(pairs))
  const perTerm = 1 / (count * unit)
  const whole = termOf(pairs)
  // The variance of s and the mean of k², both times the square of the count.
  const sumSpread = f64(i64(pairs) * sumSquares - sums * sums)
  const contrast = f64(i64(pairs) * differenceSquares)
  const levelEntropy = (f64(termOf(2 * pairs) - levelTerms) * perTerm) / 2
  // The two cells of an unequal pair add a bit.
  const entropy =
    f64(whole - cellTerms) * perTerm + (count - f64(load<i32>(tables, byDifference))) / count
  // Below this it is rounding, which the square root of the second measure would magnify.
  const shared = 2 * levelEntropy - entropy > 1e-13 ? 2 * levelEntropy - entropy : 0
  const decay = f64x2.extract_lane(inline.always(exp(f64x2.splat(-2 * shared))), 0)
  const squared = count * count
  store<f64>(to, f64(cellSquares) / (2 * squared))
  store<f64>(to + stride, f64(differenceSquares) / count)
  store<f64>(
    to + 2 * stride,
    sumSpread + contrast > 0 ? (sumSpread - contrast) / (sumSpread + contrast) : 1,
  )
  store<f64>(to + 3 * stride, (sumSpread + contrast) / (4 * squared))
  store<f64>(to + 4 * stride, f64(closeness) * perTerm)
  store<f64>(to + 5 * stride, f64(sums) / count)
  store<f64>(to + 6 * stride, sumSpread / squared)
  store<f64>(to + 7 * stride, f64(whole - sumTerms) * perTerm)
  store<f64>(to + 8 * stride, entropy)
  store<f64>(to + 9 * stride, (contrast - f64(differences * differences)) / squared)
  store<f64>(to + 10 * stride, f64(whole - differenceTerms) * perTerm)
  store<f64>(to + 11 * stride, levelEntropy > 0 ? -shared / levelEntropy : 0)
  store<f64>(to + 12 * stride, sqrt(1 - decay))
}

/** Writes the features of each voxel of a run. Windows are cut off at the edges of the slice. */
export function slideHaralick(first: i32, y: i32, length: i32, to: usize, stride: u32): void {
  const top = max(y - radius, 0)
  const rows = min(y + radius + 1, height) - top
  const start = levels + top * row
  listPairs(rows)
  let left = max(first - radius, 0)
  let right = left
  for (let x = first; x < first + length; x++, to += 8) {
    for (; left < x - radius; left++) removeColumn(start + 2 * left, 2, rows)
    for (; right < min(x + radius + 1, width); right++)
      addColumn(start + 2 * right, right > left ? -2 : 0, rows)
    const columns = right - left
    writeFeatures(to, stride, (rows - 1) * columns + (3 * rows - 2) * (columns - 1))
  }
  for (; left < right; left++) removeColumn(start + 2 * left, left + 1 < right ? 2 : 0, rows)
}
