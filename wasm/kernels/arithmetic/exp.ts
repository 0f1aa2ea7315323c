/** a + b × x */
function line(a: f64, b: f64, x: v128): v128 {
  return f64x2.add(f64x2.splat(a), f64x2.mul(f64x2.splat(b), x))
}

function joined(low: v128, high: v128, power: v128): v128 {
  return f64x2.add(low, f64x2.mul(high, power))
}

/** Adding this rounds to a whole number, and leaves the exponent of 2 to that power in the low bits. */
const rounder: f64 = 6755399441055744.0 + 1023

/**
 * The exponential of both lanes, right to the last digit or two. Arguments are first held within ±700.
 * With x = n ln 2 + r, it is 2ⁿ times Taylor's series at the small r.
 */
export function exp(argument: v128): v128 {
  const x = f64x2.pmin(f64x2.pmax(argument, f64x2.splat(-700)), f64x2.splat(700))
  const rounded = line(rounder, Math.LOG2E, x)
  const n = f64x2.sub(rounded, f64x2.splat(rounder))
  // ln 2 is split in two, so that n times the first part is exact.
  const rough = f64x2.sub(x, f64x2.mul(n, f64x2.splat(0.6931471803691238)))
  const r = f64x2.sub(rough, f64x2.mul(n, f64x2.splat(1.9082149292705877e-10)))
  const r2 = f64x2.mul(r, r)
  const r4 = f64x2.mul(r2, r2)
  // Summed in pairs (Estrin's scheme), so that few steps wait on one another.
  const low = joined(line(1.0 / 2, 1.0 / 6, r), line(1.0 / 24, 1.0 / 120, r), r2)
  const middle = joined(line(1.0 / 720, 1.0 / 5040, r), line(1.0 / 40320, 1.0 / 362880, r), r2)
  const high = joined(
    line(1.0 / 3628800, 1.0 / 39916800, r),
    line(1.0 / 479001600, 1.0 / 6227020800, r),
    r2,
  )
  const series = f64x2.add(f64x2.splat(1), joined(r, joined(low, joined(middle, high, r4), r4), r2))
  return f64x2.mul(series, i64x2.shl(rounded, 52))
}
