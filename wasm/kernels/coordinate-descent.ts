// Coordinate descent for penalised weighted least squares (Friedman, Hastie and Tibshirani, 2010).
// Vectors are f64, of `rows` values, a multiple of 4. The columns come first in memory.
// Imports its memory, and uses none of it for itself.
import { addTo, dot, product, sumOfLanes } from './arithmetic/vectors'

function weightedSquares(a: usize, weights: usize, bytes: usize): f64 {
  let even = f64x2.splat(0)
  let odd = even
  for (let i: usize = 0; i < bytes; i += 32) {
    even = f64x2.add(even, f64x2.mul(product(a, weights, i), v128.load(a + i)))
    odd = f64x2.add(odd, f64x2.mul(product(a, weights, i + 16), v128.load(a + i + 16)))
  }
  return sumOfLanes(even, odd)
}

/** Adds factor × `moved` × `weights` to the residual, and in the same pass takes its product with `column`. */
function moveAndDot(
  residual: usize,
  factor: f64,
  moved: usize,
  weights: usize,
  column: usize,
  bytes: usize,
): f64 {
  const factors = f64x2.splat(factor)
  let even = f64x2.splat(0)
  let odd = even
  for (let i: usize = 0; i < bytes; i += 32) {
    const low = f64x2.add(
      v128.load(residual + i),
      f64x2.mul(factors, f64x2.mul(v128.load(moved + i), v128.load(weights + i))),
    )
    const high = f64x2.add(
      v128.load(residual + i, 16),
      f64x2.mul(factors, f64x2.mul(v128.load(moved + i, 16), v128.load(weights + i, 16))),
    )
    v128.store(residual + i, low)
    v128.store(residual + i, high, 16)
    even = f64x2.add(even, f64x2.mul(low, v128.load(column + i)))
    odd = f64x2.add(odd, f64x2.mul(high, v128.load(column + i, 16)))
  }
  return inline.always(sumOfLanes(even, odd))
}

/** Writes each column's dot product with `vector` to `out`. */
export function correlate(rows: i32, columns: i32, vector: usize, out: usize): void {
  const bytes = (<usize>rows) << 3
  let j: usize = 0
  // Two columns at a time share the reading of the vector, and their sums do not wait on each other.
  for (; j + 1 < <usize>columns; j += 2) {
    const first = j * bytes
    const second = first + bytes
    let firstEven = f64x2.splat(0)
    let firstOdd = firstEven
    let secondEven = firstEven
    let secondOdd = firstEven
    for (let i: usize = 0; i < bytes; i += 32) {
      const low = v128.load(vector + i)
      const high = v128.load(vector + i, 16)
      firstEven = f64x2.add(firstEven, f64x2.mul(low, v128.load(first + i)))
      firstOdd = f64x2.add(firstOdd, f64x2.mul(high, v128.load(first + i, 16)))
      secondEven = f64x2.add(secondEven, f64x2.mul(low, v128.load(second + i)))
      secondOdd = f64x2.add(secondOdd, f64x2.mul(high, v128.load(second + i, 16)))
    }
    store<f64>(out + (j << 3), inline.always(sumOfLanes(firstEven, firstOdd)))
    store<f64>(out + (j << 3), inline.always(sumOfLanes(secondEven, secondOdd)), 8)
  }
  if (j < <usize>columns) store<f64>(out + (j << 3), dot(j * bytes, vector, bytes))
}

function columnAt(working: usize, k: usize, bytes: usize): usize {
  return <usize>load<i32>(working + (k << 2)) * bytes
}

/** Sets `out` to the sum of the `working` columns (i32), each times its coefficient in `beta`. */
export function combine(rows: i32, working: usize, count: i32, beta: usize, out: usize): void {
  const bytes = (<usize>rows) << 3
  memory.fill(out, 0, bytes)
  for (let k: usize = 0; k < <usize>count; k++) {
    const at = beta + (k << 3)
    if (load<f64>(at) === 0) continue
    const a = inline.always(columnAt(working, k, bytes))
    const ofA = v128.load64_splat(at)
    if (k + 3 >= <usize>count || load<f64>(at, 8) === 0) {
      for (let i: usize = 0; i < bytes; i += 16) addTo(out + i, ofA, v128.load(a + i))
      continue
    }
    // Four columns at a time, so that `out` is read and written once for all of them.
    const b = inline.always(columnAt(working, ++k, bytes))
    const c = inline.always(columnAt(working, ++k, bytes))
    const d = inline.always(columnAt(working, ++k, bytes))
    const ofB = v128.load64_splat(at, 8)
    const ofC = v128.load64_splat(at, 16)
    const ofD = v128.load64_splat(at, 24)
    for (let i: usize = 0; i < bytes; i += 16) {
      let total = f64x2.add(v128.load(out + i), f64x2.mul(ofA, v128.load(a + i)))
      total = f64x2.add(total, f64x2.mul(ofB, v128.load(b + i)))
      total = f64x2.add(total, f64x2.mul(ofC, v128.load(c + i)))
      v128.store(out + i, f64x2.add(total, f64x2.mul(ofD, v128.load(d + i))))
    }
  }
}

/**
 * Passes `sweeps` times over the `working` columns, updating `beta` and the weighted `residual`.
 * `beta`, `l1`, `l2` and the scratch `curvatures` have one value for each working column. Returns
 * the largest curvature × squared step of the first pass, which is 0 at the optimum; if that is
 * within `tolerance` there is no second pass.
 */
export function descend(
  rows: i32,
  working: usize,
  count: i32,
  beta: usize,
  l1: usize,
  l2: usize,
  curvatures: usize,
  weights: usize,
  residual: usize,
  sweeps: i32,
  tolerance: f64,
): f64 {
  const bytes = (<usize>rows) << 3
  let largest: f64 = 0
  // A coefficient's step reaches the residual during the pass for the next one's slope.
  let factor: f64 = 0
  let moved: usize = 0
  memory.fill(curvatures, 0, (<usize>count) << 3)
  for (let sweep = 0; sweep < sweeps && (sweep === 0 || largest > tolerance); sweep++) {
    for (let k: usize = 0; k < <usize>count; k++) {
      const at = k << 3
      const old = load<f64>(beta + at)
      if (old === 0 && sweep > 0) continue
      const column = inline.always(columnAt(working, k, bytes))
      const slope =
        factor === 0
          ? inline.always(dot(column, residual, bytes))
          : inline.always(moveAndDot(residual, factor, moved, weights, column, bytes))
      factor = 0
      const threshold = load<f64>(l1 + at)
      if (old === 0 && abs(slope) <= threshold) continue
      let curvature = load<f64>(curvatures + at)
      if (curvature === 0) {
        curvature = inline.always(weightedSquares(column, weights, bytes))
        store<f64>(curvatures + at, curvature)
      }
      const pull = slope + curvature * old
      const stiffness = curvature + load<f64>(l2 + at)
      const excess = abs(pull) - threshold
      const next = excess > 0 && stiffness > 0 ? copysign(excess, pull) / stiffness : 0
      if (next === old) continue
      store<f64>(beta + at, next)
      if (sweep === 0) largest = max(largest, stiffness * (next - old) * (next - old))
      factor = old - next
      moved = column
    }
  }
  if (factor !== 0) moveAndDot(residual, factor, moved, weights, moved, bytes)
  return largest
}
