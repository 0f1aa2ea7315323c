function addTerm(sum: v128, factor: v128, source: v128, isGap: bool): v128 {
  if (!isGap) return f64x2.add(sum, f64x2.mul(factor, source))
  const gap = f64x2.sub(factor, source)
  return f64x2.add(sum, f64x2.mul(gap, gap))
}

/**
 * Four rows by four columns of a matrix product, whose sixteen sums stay in registers while all their
 * terms pass. The rows of the target and of the sources are `stride` bytes apart. The factor of row i
 * and term k is at i × `perRow` + k × `perTerm`, so the factors may be stored transposed.
 */
export function addBlock(
  to: usize,
  sources: usize,
  stride: usize,
  factors: usize,
  perRow: usize,
  perTerm: usize,
  depth: i32,
  isGap: bool,
): void {
  const second = stride
  const third = stride << 1
  const fourth = third + stride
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
