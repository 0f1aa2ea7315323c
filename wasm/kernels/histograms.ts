// Sums a node's rows by the bins of eight columns at once, and scores every cut between bins.
// A histogram is 256 pairs of f64: the summed value and the summed weight of the rows in each bin.
// Every such sum is exact, because of how the values and weights were rounded.
// Imports its memory, and uses none of it for itself. trees/bins.ts describes the arrays.

const BINS = 256
const HISTOGRAM_BYTES = 16 * BINS

function add(histograms: usize, column: i32, bins: usize, pair: v128): void {
  const at = histograms + ((<usize>load<u8>(bins + column)) << 4) + column * HISTOGRAM_BYTES
  v128.store(at, f64x2.add(v128.load(at), pair))
}

/** `bins` has eight bytes for each row of the table. `pairs` has a value and a weight for each too. */
export function fill(histograms: usize, bins: usize, rows: usize, pairs: usize, count: i32): void {
  memory.fill(histograms, 0, 8 * HISTOGRAM_BYTES)
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4) {
    const own = bins + (load<usize>(rows) << 3)
    const pair = v128.load(pairs + (load<usize>(rows) << 4))
    inline.always(add(histograms, 0, own, pair))
    inline.always(add(histograms, 1, own, pair))
    inline.always(add(histograms, 2, own, pair))
    inline.always(add(histograms, 3, own, pair))
    inline.always(add(histograms, 4, own, pair))
    inline.always(add(histograms, 5, own, pair))
    inline.always(add(histograms, 6, own, pair))
    inline.always(add(histograms, 7, own, pair))
  }
}

/** Takes the histograms of eight columns away from eight others. */
export function subtract(histograms: usize, others: usize): void {
  for (
    const end = histograms + 8 * HISTOGRAM_BYTES;
    histograms < end;
    histograms += 32, others += 32
  ) {
    v128.store(histograms, f64x2.sub(v128.load(histograms), v128.load(others)))
    v128.store(histograms, f64x2.sub(v128.load(histograms, 16), v128.load(others, 16)), 16)
  }
}

/** For each of two running sums, whether cutting there gains more than the bound over the weight. */
function exceeds(first: v128, second: v128, value: v128, weight: v128, bound: v128): v128 {
  const leftWeights = v128.shuffle<f64>(first, second, 1, 3)
  const excess = f64x2.sub(
    f64x2.mul(v128.shuffle<f64>(first, second, 0, 2), weight),
    f64x2.mul(value, leftWeights),
  )
  const spread = f64x2.mul(leftWeights, f64x2.sub(weight, leftWeights))
  return f64x2.gt(f64x2.mul(excess, excess), f64x2.mul(bound, spread))
}

/** Nearly every column is ruled out here, two cuts at a time and with no division. */
function mayGain(histogram: usize, value: f64, weight: f64, least: f64): bool {
  const values = f64x2.splat(value)
  const weights = f64x2.splat(weight)
  // The margin is for rounding.
  const bound = f64x2.splat(0.999 * least * weight)
  let left = f64x2.splat(0)
  let found = i64x2.splat(0)
  for (const end = histogram + HISTOGRAM_BYTES; histogram < end; histogram += 64) {
    const first = f64x2.add(left, v128.load(histogram))
    const second = f64x2.add(first, v128.load(histogram, 16))
    const third = f64x2.add(second, v128.load(histogram, 32))
    left = f64x2.add(third, v128.load(histogram, 48))
    found = v128.or(found, inline.always(exceeds(first, second, values, weights, bound)))
    found = v128.or(found, inline.always(exceeds(third, left, values, weights, bound)))
  }
  return v128.any_true(found)
}

/**
 * The greatest fall in the weighted squared error from sending the bins up to one in `[from..to)` to
 * the left, with rows on both sides, or 0 if that is well under `least`. The first bin that gives it is
 * stored at `cut`.
 */
export function bestCut(
  histogram: usize,
  from: i32,
  to: i32,
  value: f64,
  weight: f64,
  least: f64,
  cut: usize,
): f64 {
  if (!mayGain(histogram, value, weight, least)) return 0
  let leftValue: f64 = 0
  let leftWeight: f64 = 0
  let best: f64 = 0
  for (let bin = 0; bin < to; bin++, histogram += 16) {
    leftValue += load<f64>(histogram)
    leftWeight += load<f64>(histogram, 8)
    const excess = leftValue * weight - value * leftWeight
    const spread = leftWeight * (weight - leftWeight)
    if (bin < from || spread <= 0) continue
    const gain = (excess * excess) / (spread * weight)
    if (gain > best) {
      best = gain
      store<i32>(cut, bin)
    }
  }
  return best
}
