// One tile of a matrix product. Each sum takes its terms in order, as a plain loop would.
// Matrices are f64, by row, `stride` bytes apart, with room to round `rows` and `width` up to 4.
// Imports its memory, and uses none of it for itself.

function addTerm(sum: v128, factor: v128, source: v128, isGap: bool): v128 {
  if (!isGap) return f64x2.add(sum, f64x2.mul(factor, source))
  const gap = f64x2.sub(factor, source)
  return f64x2.add(sum, f64x2.mul(gap, gap))
}

/** Sixteen sums stay in registers while all their terms pass. */
function addBlock(
  to: usize,
  factors: usize,
  sources: usize,
  depth: i32,
  stride: usize,
  isGap: bool,
): void {
  const second = stride
  const third = stride << 1
  const fourth = third + stride
  let a0 = v128.load(to)
  let a1 = v128.load(to, 16)
  let b0 = v128.load(to + second)
  let b1 = v128.load(to + second, 16)
  let c0 = v128.load(to + third)
  let c1 = v128.load(to + third, 16)
  let d0 = v128.load(to + fourth)
  let d1 = v128.load(to + fourth, 16)
  for (const end = factors + ((<usize>depth) << 3); factors < end; factors += 8) {
    const low = v128.load(sources)
    const high = v128.load(sources, 16)
    sources += stride
    let factor = v128.load64_splat(factors)
    a0 = inline.always(addTerm(a0, factor, low, isGap))
    a1 = inline.always(addTerm(a1, factor, high, isGap))
    factor = v128.load64_splat(factors + second)
    b0 = inline.always(addTerm(b0, factor, low, isGap))
    b1 = inline.always(addTerm(b1, factor, high, isGap))
    factor = v128.load64_splat(factors + third)
    c0 = inline.always(addTerm(c0, factor, low, isGap))
    c1 = inline.always(addTerm(c1, factor, high, isGap))
    factor = v128.load64_splat(factors + fourth)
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

/**
 * Adds to targets[i][j], for each k, factors[i][k] × sources[k][j], or the square of their gap.
 * Blocks in which j − i is everywhere over `reach`, a multiple of 4, are left out.
 */
export function addTile(
  targets: usize,
  factors: usize,
  sources: usize,
  rows: i32,
  depth: i32,
  width: i32,
  reach: i32,
  stride: usize,
  isGap: bool,
): void {
  for (let j = 0; j < width; j += 4)
    for (let i = max(j - reach, 0); i < rows; i += 4) {
      const row = <usize>i * stride
      const column = (<usize>j) << 3
      const to = targets + row + column
      if (isGap) inline.always(addBlock(to, factors + row, sources + column, depth, stride, true))
      else inline.always(addBlock(to, factors + row, sources + column, depth, stride, false))
    }
}
