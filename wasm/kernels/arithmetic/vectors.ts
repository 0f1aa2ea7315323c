// Vectors are f64, with a length that is a multiple of 4.

export function sumOfLanes(a: v128, b: v128): f64 {
  const both = f64x2.add(a, b)
  return f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1)
}

export function product(a: usize, b: usize, offset: usize): v128 {
  return f64x2.mul(v128.load(a + offset), v128.load(b + offset))
}

export function dot(a: usize, b: usize, bytes: usize): f64 {
  let even = f64x2.splat(0)
  let odd = even
  for (let i: usize = 0; i < bytes; i += 32) {
    even = f64x2.add(even, product(a, b, i))
    odd = f64x2.add(odd, product(a, b, i + 16))
  }
  return sumOfLanes(even, odd)
}

export function addTo(target: usize, factor: v128, values: v128): void {
  v128.store(target, f64x2.add(v128.load(target), f64x2.mul(factor, values)))
}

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
