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
const maxLevels = 1024
/** The start of the histograms below, which are empty between calls. */
let tables: usize = 0
/** Counts (u32) by level. */
const byLevel = 0
// In the next three, a bin holds its count as the address of that count's place in `growths`.
/** By a pair's sum of levels s, 16 bytes each. The second half is s and s² (u32). */
const bySum = byLevel + 4 * (maxLevels + 16)
/** By its difference k, 32 bytes each. The second half is k and k² (u32), and 1 / (1 + k²) in fixed point. */
const byDifference = bySum + 32 * (maxLevels + 16)
/** By both, 4 bytes each. */
const byCell = byDifference + 32 * (maxLevels + 16)
/** n log₂ n by n, in fixed point (i64), where 1 is `unit`. */
let terms: usize = 0
let unit: f64 = 0
/** By n, how much n log₂ n and n² grow from n to n + 1 (i64). */
let growths: usize = 0
/**
 * The pairs of a rectangle of the slice, each as the addresses of its three bins. For each column,
 * there is one for each row within the column, and then three for each row with the next column.
 */
let pairList: usize = 0
const pairBytes: u32 = 12
let listedLeft: i32 = 0
let listedTop: i32 = 0
let listedRows: u32 = 0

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

function termOf(count: u32): i64 {
  return load<i64>(terms + 8 * count)
}

/** Writes the growths of `count` counts, with that of the square multiplied by `weight`. */
function writeGrowths(table: usize, count: u32, weight: u32): void {
  for (let n: u32 = 0; n < count; n++)
    v128.store(table + 16 * n, i64x2(termOf(n + 1) - termOf(n), weight * (2 * n + 1)))
}

/**
 * The tables need 72 kB and 4 bytes for each cell, and `growthTable` needs 32 bytes for each count
 * below `maxCount`.
 */
export function prepareHaralick(
  slice: usize,
  sliceWidth: i32,
  sliceHeight: i32,
  windowRadius: i32,
  greyLevels: u32,
  tablesAt: usize,
  termTable: usize,
  growthTable: usize,
  pairs: usize,
  maxCount: u32,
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
  growths = growthTable
  pairList = pairs
  unit = fixedPointUnit
  // A pair of equal levels counts twice in one cell, and any other once in each of two.
  const diagonalGrowths = growths + 16 * maxCount
  writeGrowths(growths, maxCount, 1)
  writeGrowths(diagonalGrowths, maxCount, 2)
  memory.fill(tables + byLevel, 0, 4 * (greyLevels + 1))
  for (let s: u32 = 0; s <= 2 * greyLevels; s++)
    v128.store(tables + 16 * s, i32x4(u32(growths), 0, s, s * s), bySum)
  for (let k: u32 = 0; k < greyLevels; k++) {
    store<u32>(tables + 32 * k, growths, byDifference)
    store<u64>(tables + 32 * k, u64(k) | (u64(k * k) << 32), byDifference + 16)
    store<i64>(tables + 32 * k, i64(nearest(unit / f64(1 + k * k))), byDifference + 24)
  }
  for (let cell: u32 = 0; cell <= greyLevels * greyLevels; cell++)
    store<u32>(tables + 4 * cell, cell <= greyLevels ? diagonalGrowths : growths, byCell)
}

function listPair(at: usize, i: i32, j: i32): void {
  const s = u32(i + j)
  const k = u32(abs(i - j))
  store<u32>(at, tables + byCell + 4 * (k * levelCount + (s >> 1)))
  store<u32>(at, tables + bySum + 16 * s, 4)
  store<u32>(at, tables + byDifference + 32 * k, 8)
}

/** Lists the pairs of a rectangle that holds the next windows. They need 48 bytes for each voxel. */
export function listPairs(left: i32, right: i32, top: i32, bottom: i32): void {
  const rows = u32(bottom - top)
  listedLeft = left
  listedTop = top
  listedRows = rows
  for (let x = left; x < right; x++) {
    let within = pairList + 4 * pairBytes * rows * (x - left)
    let between = within + pairBytes * rows
    let at = levels + top * row + 2 * x
    let own = i32(load<u16>(at))
    let beside = i32(load<u16>(at, 2))
    inline.always(listPair(between, own, beside))
    for (let y: u32 = 1; y < rows; y++, within += pairBytes, between += 3 * pairBytes) {
      at += row
      const below = i32(load<u16>(at))
      const belowBeside = i32(load<u16>(at, 2))
      inline.always(listPair(within, own, below))
      inline.always(listPair(between + pairBytes, own, belowBeside))
      inline.always(listPair(between + 2 * pairBytes, below, beside))
      inline.always(listPair(between + 3 * pairBytes, below, belowBeside))
      own = below
      beside = belowBeside
    }
  }
}

function signed(change: i64, adds: bool): i64 {
  return adds ? change : -change
}

/** Changes a bin's count by one, and returns the address of the growth between the two counts. */
function changeBin(bin: usize, adds: bool): usize {
  const before = load<u32>(bin)
  store<u32>(bin, adds ? before + 16 : before - 16)
  return adds ? before : before - 16
}

/** Adds or takes away the pairs within column `x`, and its pairs with the next one if `beside` is 1 or -1. */
function changePairs(x: i32, beside: i32, top: i32, rows: u32, adds: bool): void {
  const columnBytes = 4 * pairBytes * listedRows
  const column = pairList + columnBytes * (x - listedLeft)
  const down = pairBytes * (top - listedTop)
  let ofCells = i64x2.splat(0)
  let differenceMoments = ofCells
  let sumMoments = ofCells
  let ofSums: i64 = 0
  let ofDifferences: i64 = 0
  let pair = column + down
  let end = pair + pairBytes * (rows - 1)
  for (let stretches = beside === 0 ? 1 : 2; stretches > 0; stretches--) {
    for (; pair < end; pair += pairBytes) {
      const sum = load<u32>(pair, 4)
      const difference = load<u32>(pair, 8)
      ofCells = i64x2.add(ofCells, v128.load(inline.always(changeBin(load<u32>(pair), adds))))
      ofSums += load<i64>(inline.always(changeBin(sum, adds)))
      ofDifferences += load<i64>(inline.always(changeBin(difference, adds)))
      sumMoments = i64x2.add(sumMoments, v128.load64_zero(sum, 8))
      differenceMoments = i64x2.add(differenceMoments, v128.load(difference, 16))
    }
    pair = column + columnBytes * min(beside, 0) + pairBytes * listedRows + 3 * down
    end = pair + pairBytes * (3 * rows - 2)
  }
  sums += signed(i32x4.extract_lane(sumMoments, 0), adds)
  sumSquares += signed(i32x4.extract_lane(sumMoments, 1), adds)
  differences += signed(i32x4.extract_lane(differenceMoments, 0), adds)
  differenceSquares += signed(i32x4.extract_lane(differenceMoments, 1), adds)
  closeness += signed(i64x2.extract_lane(differenceMoments, 1), adds)
  cellTerms += signed(i64x2.extract_lane(ofCells, 0), adds)
  cellSquares += signed(i64x2.extract_lane(ofCells, 1), adds)
  sumTerms += signed(ofSums, adds)
  differenceTerms += signed(ofDifferences, adds)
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

/** Adds or takes away a column at one end of the window. The next is `beside` away: 0 if there is none. */
function changeColumn(x: i32, beside: i32, top: i32, rows: u32, adds: bool): void {
  const isAlone = beside === 0
  const at = levels + top * row + 2 * x
  inline.always(changePairs(x, beside, top, rows, adds))
  inline.always(changeLevels(at, rows, isAlone ? 0 : 1, isAlone ? 1 : 2, adds))
  if (!isAlone) inline.always(changeLevels(at + 2 * beside, rows, 1, 1, adds))
}

function addColumn(x: i32, beside: i32, top: i32, rows: u32): void {
  inline.always(changeColumn(x, beside, top, rows, true))
}

function removeColumn(x: i32, beside: i32, top: i32, rows: u32): void {
  inline.always(changeColumn(x, beside, top, rows, false))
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
  const equalPairs = i32((load<u32>(tables, byDifference) - u32(growths)) / 16)
  const entropy = f64(whole - cellTerms) * perTerm + (count - f64(equalPairs)) / count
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
  let left = max(first - radius, 0)
  let right = left
  for (let x = first; x < first + length; x++, to += 8) {
    for (; left < x - radius; left++) removeColumn(left, 1, top, rows)
    for (; right < min(x + radius + 1, width); right++)
      addColumn(right, right > left ? -1 : 0, top, rows)
    const columns = right - left
    writeFeatures(to, stride, (rows - 1) * columns + (3 * rows - 2) * (columns - 1))
  }
  for (; left < right; left++) removeColumn(left, left + 1 < right ? 1 : 0, top, rows)
}
