function addTerm(sum: v128, factor: v128, source: v128, isGap: bool): v128 {
  if (!isGap) return f64x2.add(sum, f64x2.mul(factor, source))
  const gap = f64x2.sub(factor, source)
  return f64x2.add(sum, f64x2.mul(gap, gap))
}

/**
 * Four rows by four columns of a matrix product, whose sixteen sums stay in registers while all their
 * terms pass. Strides are in bytes from one row to the next. The factor of row i and term k is at
 * i × `perRow` + k × `perTerm`, so the factors may be stored transposed.
 */
export function addBlock(
  to: usize,
  toStride: usize,
  sources: usize,
  stride: usize,
  factors: usize,
  perRow: usize,
  perTerm: usize,
  depth: i32,
  isGap: bool,
): void {
  const second = toStride
  const third = toStride << 1
  const fourth = third + toStride
  const twoRows = perRow << 1
  const threeRows = twoRows + perRow
  let a0 = v128.load(to)
  let a1 = v128.load(to, 16)
  let b0 = v128.load(to + second)
  let b1 = v128.load(to + second, 16)
  let c0 = v128.load(to + third)
  let c1 = v128.load(to + third, 16)
  let d0 = v128.load(to + fourth)
  let d1 = v128.load(to + fourth, 16)
  for (const end = factors + <usize>depth * perTerm; factors < end; factors += perTerm) {
    const low = v128.load(sources)
    const high = v128.load(sources, 16)
    sources += stride
    let factor = v128.load64_splat(factors)
    a0 = inline.always(addTerm(a0, factor, low, isGap))
    a1 = inline.always(addTerm(a1, factor, high, isGap))
    factor = v128.load64_splat(factors + perRow)
    b0 = inline.always(addTerm(b0, factor, low, isGap))
    b1 = inline.always(addTerm(b1, factor, high, isGap))
    factor = v128.load64_splat(factors + twoRows)
    c0 = inline.always(addTerm(c0, factor, low, isGap))
    c1 = inline.always(addTerm(c1, factor, high, isGap))
    factor = v128.load64_splat(factors + threeRows)
    d0 = inline.always(addTerm(d0, factor, low, isGap))
    d1 = inline.always(addTerm(d1, factor, high, isGap))
  }
  v128.store(to, a0)
  v128.store(to, a1, 16)
  v128.store(to + second, b0)
  v128.store(to + second, b1, 16)
  v128.store(to + third, c0)
  v128.store(to + third, c1, 16)
  v128.store(to + fourth, d0)
  v128.store(to + fourth, d1, 16)
}

/** Adds factors × sources to a matrix of `rows` by `columns`, each rounded up to a multiple of 4. */
export function addProduct(
  target: usize,
  toStride: u32,
  rows: u32,
  columns: u32,
  sources: usize,
  stride: u32,
  factors: usize,
  perRow: u32,
  perTerm: u32,
  depth: i32,
): void {
  for (let row: u32 = 0; row < rows; row += 4) {
    for (let column: u32 = 0; column < 8 * columns; column += 32) {
      const to = target + row * toStride + column
      const by = factors + row * perRow
      inline.always(
        addBlock(to, toStride, sources + column, stride, by, perRow, perTerm, depth, false),
      )
    }
  }
}
