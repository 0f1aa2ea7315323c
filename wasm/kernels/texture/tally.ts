// A tally is a marginal distribution that remembers which bins it touched. Each 16-byte entry n
// holds the weight of bin n and, apart from it, the number of the n-th bin to be touched.
import { logarithms, results, tabulatedLogarithms } from './memory'

/** Adds to a bin, and returns the new number of bins in use. */
export function tally(table: usize, used: u32, bin: u32, weight: f64): u32 {
  const before = load<f64>(table + 16 * bin)
  store<f64>(table + 16 * bin, before + weight)
  store<u32>(table + 16 * used, bin, 8)
  return used + u32(reinterpret<u64>(before) === 0)
}

export function binAt(table: usize, n: u32): u32 {
  return load<u32>(table + 16 * n, 8)
}

export function weightOf(table: usize, bin: u32): f64 {
  return load<f64>(table + 16 * bin)
}

export function prepareLogarithms(): void {
  for (let n = 1; n < tabulatedLogarithms; n++) store<f64>(logarithms + 8 * n, Math.log2(n))
}

/** Weights are mostly small counts, whose logarithms are looked up. */
export function log2(weight: f64): f64 {
  // Adding 2^52 leaves a small whole number in the low bits.
  const shifted = weight + 4503599627370496.0
  const whole = u32(reinterpret<u64>(shifted))
  return weight < tabulatedLogarithms && shifted - 4503599627370496.0 === weight
    ? load<f64>(logarithms + 8 * whole)
    : Math.log2(weight)
}

/** -Σ p log2 p, from Σ w log2 w. One outcome has none, whatever the rounding. */
export function entropy(outcomes: u32, total: f64, weightedLogs: f64): f64 {
  return outcomes > 1 ? inline.always(log2(total)) - weightedLogs / total : 0
}

export function setResult(index: u32, value: f64): void {
  store<f64>(results + 8 * index, value)
}

/**
 * Writes a tally's mean, variance, entropy, third and fourth central moments and Σ p² to six
 * results from `index` on, and empties it.
 */
export function describe(table: usize, used: u32, total: f64, index: u32): void {
  let mean: f64 = 0
  for (let n: u32 = 0; n < used; n++) {
    const bin = binAt(table, n)
    mean += f64(i32(bin)) * weightOf(table, bin)
  }
  mean = used > 1 ? mean / total : binAt(table, 0)
  let second: f64 = 0
  let third: f64 = 0
  let fourth: f64 = 0
  let logs: f64 = 0
  let squares: f64 = 0
  for (let n: u32 = 0; n < used; n++) {
    const bin = binAt(table, n)
    const weight = weightOf(table, bin)
    const deviation = f64(i32(bin)) - mean
    const term = weight * deviation * deviation
    second += term
    third += term * deviation
    fourth += term * deviation * deviation
    logs += weight * inline.always(log2(weight))
    squares += weight * weight
    store<f64>(table + 16 * bin, 0)
  }
  const share = 1 / total
  setResult(index, mean)
  setResult(index + 1, second * share)
  setResult(index + 2, inline.always(entropy(used, total, logs)))
  setResult(index + 3, third * share)
  setResult(index + 4, fourth * share)
  setResult(index + 5, squares * share * share)
}
