// Sums a node's rows by the bins of eight columns at once, and scores every cut between bins.
// A histogram is 256 pairs of f64: the summed value and the summed weight of the rows in each bin.
// Imports its memory, and uses none of it for itself. trees/bins.ts describes the arrays.

const BINS = 256
const HISTOGRAM_BYTES = 16 * BINS

function add(histograms: usize, column: i32, bins: usize, pair: v128): void {
  const at = histograms + ((<usize>load<u8>(bins + column)) << 4) + column * HISTOGRAM_BYTES
  v128.store(at, f64x2.add(v128.load(at), pair))
}

/** `bins` has eight bytes for each row of the table. `pairs` has a value and a weight for each of `rows`. */
export function fill(histograms: usize, bins: usize, rows: usize, pairs: usize, count: i32): void {
  memory.fill(histograms, 0, 8 * HISTOGRAM_BYTES)
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, pairs += 16) {
    const own = bins + (load<usize>(rows) << 3)
    const pair = v128.load(pairs)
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
  let last = BINS - 1
  while (load<f64>(histogram + ((<usize>last) << 4), 8) === 0) last--
  let leftValue: f64 = 0
  let leftWeight: f64 = 0
  let best: f64 = 0
  // Nearly every cut is ruled out without a division. The margin is for rounding.
  const bound = 0.999 * least * weight
  for (let bin = 0, end = min(to, last); bin < end; bin++, histogram += 16) {
    leftValue += load<f64>(histogram)
    leftWeight += load<f64>(histogram, 8)
    const excess = leftValue * weight - value * leftWeight
    const spread = leftWeight * (weight - leftWeight)
    if (excess * excess <= bound * spread || bin < from || spread <= 0) continue
    const gain = (excess * excess) / (spread * weight)
    if (gain > best) {
      best = gain
      store<i32>(cut, bin)
    }
  }
  return best
}
