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
