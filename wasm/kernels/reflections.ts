// The two cubic-time loops of learning/eigen/symmetric.ts, both for Householder reflections I − uuᵀ.
// A matrix is its lower triangle in f64, row after row, with each row padded to an even length.
// Imports its memory, and uses none of it for itself.

function rowBytes(row: i32): usize {
  return (<usize>((row + 2) & ~1)) << 3
}

/** As `updateAndMultiply` for one row, from an offset to its diagonal. `sums` holds its earlier terms. */
function finishRow(
  row: usize,
  at: usize,
  diagonal: usize,
  sums: v128,
  v: usize,
  w: usize,
  u: usize,
  product: usize,
): void {
  let sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
  for (; at <= diagonal; at += 8) {
    const value =
      load<f64>(row + at) -
      (load<f64>(v + diagonal) * load<f64>(w + at) + load<f64>(w + diagonal) * load<f64>(v + at))
    store<f64>(row + at, value)
    sum += value * load<f64>(u + at)
    store<f64>(product + at, load<f64>(product + at) + value * load<f64>(u + diagonal))
  }
  store<f64>(product + diagonal, sum)
}

/**
 * In one pass over the first `size` rows, finishes one reflection and starts the next: subtracts
 * vwᵀ + wvᵀ from the matrix, and then sets `product` to the matrix times u. Two rows are taken at a
 * time, so that they share their loads of the vectors.
 */
export function updateAndMultiply(
  matrix: usize,
  size: i32,
  v: usize,
  w: usize,
  u: usize,
  product: usize,
): void {
  const zero = f64x2.splat(0)
  let row = 0
  for (; row + 1 < size; row += 2) {
    const second = matrix + rowBytes(row)
    const diagonal = (<usize>row) << 3
    const firstV = v128.load64_splat(v + diagonal)
    const firstW = v128.load64_splat(w + diagonal)
    const firstU = v128.load64_splat(u + diagonal)
    const secondV = v128.load64_splat(v + diagonal, 8)
    const secondW = v128.load64_splat(w + diagonal, 8)
    const secondU = v128.load64_splat(u + diagonal, 8)
    let firstSums = zero
    let secondSums = zero
    for (let at: usize = 0; at < diagonal; at += 16) {
      const ws = v128.load(w + at)
      const vs = v128.load(v + at)
      let upper = f64x2.add(f64x2.mul(firstV, ws), f64x2.mul(firstW, vs))
      let lower = f64x2.add(f64x2.mul(secondV, ws), f64x2.mul(secondW, vs))
      upper = f64x2.sub(v128.load(matrix + at), upper)
      lower = f64x2.sub(v128.load(second + at), lower)
      v128.store(matrix + at, upper)
      v128.store(second + at, lower)
      const us = v128.load(u + at)
      firstSums = f64x2.add(firstSums, f64x2.mul(upper, us))
      secondSums = f64x2.add(secondSums, f64x2.mul(lower, us))
      const mirrored = f64x2.add(f64x2.mul(upper, firstU), f64x2.mul(lower, secondU))
      v128.store(product + at, f64x2.add(v128.load(product + at), mirrored))
    }
    inline.always(finishRow(matrix, diagonal, diagonal, firstSums, v, w, u, product))
    inline.always(finishRow(second, diagonal, diagonal + 8, secondSums, v, w, u, product))
    matrix = second + rowBytes(row)
  }
  if (row < size) inline.always(finishRow(matrix, 0, (<usize>row) << 3, zero, v, w, u, product))
}

/**
 * Applies every row's reflection, from the first row to the last, to eight interleaved vectors. A
 * row's u lies before its diagonal. Each pass applies one reflection, and takes the vectors' dot
 * products with the next.
 */
export function reflectEight(matrix: usize, size: i32, vectors: usize): void {
  const zero = f64x2.splat(0)
  let a = zero
  let b = zero
  let c = zero
  let d = zero
  for (let row = 0; row < size; row++) {
    // The place of the diagonal holds zero, and a row of zeros follows the last.
    const next = matrix + rowBytes(row)
    let nextA = zero
    let nextB = zero
    let nextC = zero
    let nextD = zero
    for (let at: usize = 0, to = vectors; at <= (<usize>row) << 3; at += 8, to += 64) {
      const u = v128.load64_splat(matrix + at)
      const nextU = v128.load64_splat(next + at)
      let pair = f64x2.sub(v128.load(to), f64x2.mul(u, a))
      v128.store(to, pair)
      nextA = f64x2.add(nextA, f64x2.mul(pair, nextU))
      pair = f64x2.sub(v128.load(to, 16), f64x2.mul(u, b))
      v128.store(to, pair, 16)
      nextB = f64x2.add(nextB, f64x2.mul(pair, nextU))
      pair = f64x2.sub(v128.load(to, 32), f64x2.mul(u, c))
      v128.store(to, pair, 32)
      nextC = f64x2.add(nextC, f64x2.mul(pair, nextU))
      pair = f64x2.sub(v128.load(to, 48), f64x2.mul(u, d))
      v128.store(to, pair, 48)
      nextD = f64x2.add(nextD, f64x2.mul(pair, nextU))
    }
    a = nextA
    b = nextB
    c = nextC
    d = nextD
    matrix = next
  }
}
