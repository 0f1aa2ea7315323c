// The passes over a node's rows that an extremely randomised tree makes. None branches on the data.
// A pair is a row's residual and curvature, as two f64. Each sum takes its terms in the rows' order.
// Imports its memory, and uses none of it for itself. trees/extra-trees.ts describes the arrays.

/** Copies the pairs of some rows to `taken`, in their order, and stores their sum. */
export function takePairs(pairs: usize, rows: usize, count: i32, taken: usize, sum: usize): void {
  let total = f64x2.splat(0)
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, taken += 16) {
    const pair = v128.load(pairs + (load<usize>(rows) << 4))
    v128.store(taken, pair)
    total = f64x2.add(total, pair)
  }
  v128.store(sum, total)
}

/** Stores the sum of the taken pairs of the rows whose value is at most `threshold`, and counts those rows. */
export function sumLeft(
  values: usize,
  threshold: f64,
  rows: usize,
  count: i32,
  taken: usize,
  sum: usize,
): i32 {
  const limit = f64x2.splat(threshold)
  let total = f64x2.splat(0)
  let leftCount = i64x2.splat(0)
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, taken += 16) {
    const isLeft = f64x2.le(v128.load64_splat(values + (load<usize>(rows) << 3)), limit)
    total = f64x2.add(total, v128.and(v128.load(taken), isLeft))
    leftCount = i64x2.sub(leftCount, isLeft)
  }
  v128.store(sum, total)
  return i32x4.extract_lane(leftCount, 0)
}

/** Moves the rows whose value is at most `threshold` to the front, and counts them. */
export function partition(values: usize, threshold: f64, rows: usize, count: i32): i32 {
  let middle = rows
  for (let at = rows, end = rows + ((<usize>count) << 2); at < end; at += 4) {
    const row = load<usize>(at)
    store<usize>(at, load<usize>(middle))
    store<usize>(middle, row)
    middle += (<usize>(load<f64>(values + (row << 3)) <= threshold)) << 2
  }
  return <i32>((middle - rows) >> 2)
}
