// The vector arithmetic of limited-memory BFGS. main/engine/learning/minimise.ts is the only caller.
// Vectors are f64, and `bytes` long: a multiple of 32.
// Imports its memory, and uses none of it for itself.
import { dot, sumOfLanes } from './arithmetic/vectors'

export { dot }

function combined(a: usize, ofA: v128, b: usize, ofB: v128): v128 {
  return f64x2.add(f64x2.mul(ofA, v128.load(a)), f64x2.mul(ofB, v128.load(b)))
}

/** target = ofA × a + ofB × b. Returns the dot product of the result with `probe`, from the same pass. */
export function combine(
  target: usize,
  ofA: f64,
  a: usize,
  ofB: f64,
  b: usize,
  probe: usize,
  bytes: usize,
): f64 {
  const first = f64x2.splat(ofA)
  const second = f64x2.splat(ofB)
  let even = f64x2.splat(0)
  let odd = even
  for (let at: usize = 0; at < bytes; at += 32) {
    const low = combined(a + at, first, b + at, second)
    const high = combined(a + at + 16, first, b + at + 16, second)
    v128.store(target + at, low)
    v128.store(target + at, high, 16)
    even = f64x2.add(even, f64x2.mul(low, v128.load(probe + at)))
    odd = f64x2.add(odd, f64x2.mul(high, v128.load(probe + at, 16)))
  }
  return sumOfLanes(even, odd)
}
