import { cellsEnd } from './cells'
import { maximalCorrelation } from './maximal-correlation'
import { cells, columns, differences, rows, sums } from './memory'
import { levelCount } from './patch'
import { binAt, describe, entropy, log2, setResult, tally, weightOf } from './tally'

/** The five measures of homogeneity: means of falling functions of k = |i - j|. */
function sumHomogeneity(used: u32, total: f64): void {
  const one = f64x2.splat(1)
  const scales = f64x2(1, 1 / f64(levelCount))
  let linear = f64x2.splat(0)
  let quadratic = f64x2.splat(0)
  let inverseVariance: f64 = 0
  for (let n: u32 = 0; n < used; n++) {
    const k = i32(binAt(differences, n))
    const weight = weightOf(differences, k)
    const scaled = f64x2.mul(f64x2.splat(k), scales)
    linear = f64x2.add(linear, f64x2.div(f64x2.splat(weight), f64x2.add(one, scaled)))
    quadratic = f64x2.add(
      quadratic,
      f64x2.div(f64x2.splat(weight), f64x2.add(one, f64x2.mul(scaled, scaled))),
    )
    inverseVariance += (weight * min(k, 1)) / max(k * k, 1)
  }
  setResult(27, f64x2.extract_lane(linear, 0) / total)
  setResult(28, f64x2.extract_lane(linear, 1) / total)
  setResult(29, f64x2.extract_lane(quadratic, 0) / total)
  setResult(30, f64x2.extract_lane(quadratic, 1) / total)
  setResult(31, inverseVariance / total)
}

/** Sums a co-occurrence matrix into the results. Returns its total. */
export function summariseCooccurrences(
  withMaximalCorrelation: bool,
  symmetric: bool,
  guard: f64,
): f64 {
  let total: f64 = 0
  let logs: f64 = 0
  let squares: f64 = 0
  // Positive doubles are ordered as their bits are, and integers compare without a branch.
  let greatest: u64 = 0
  let rowsUsed: u32 = 0
  let columnsUsed: u32 = 0
  let sumsUsed: u32 = 0
  let differencesUsed: u32 = 0
  for (let cell = cells; cell < cellsEnd; cell += 16) {
    const i = load<i32>(cell)
    const j = load<i32>(cell, 4)
    const weight = load<f64>(cell, 8)
    total += weight
    logs += weight * inline.always(log2(weight))
    squares += weight * weight
    greatest = max(greatest, load<u64>(cell, 8))
    rowsUsed = inline.always(tally(rows, rowsUsed, i, weight))
    columnsUsed = inline.always(tally(columns, columnsUsed, j, weight))
    sumsUsed = inline.always(tally(sums, sumsUsed, i + j, weight))
    differencesUsed = inline.always(tally(differences, differencesUsed, abs(i - j), weight))
  }
  if (total === 0) return 0
  setResult(
    32,
    withMaximalCorrelation
      ? maximalCorrelation(rowsUsed, columnsUsed, total, symmetric, guard)
      : NaN,
  )
  sumHomogeneity(differencesUsed, total)
  describe(rows, rowsUsed, total, 0)
  describe(columns, columnsUsed, total, 6)
  describe(sums, sumsUsed, total, 12)
  describe(differences, differencesUsed, total, 18)
  setResult(24, inline.always(entropy(u32(cellsEnd - cells) / 16, total, logs)))
  setResult(25, squares / (total * total))
  setResult(26, reinterpret<f64>(greatest) / total)
  return total
}
