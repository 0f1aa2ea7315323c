// Float64 SIMD loops for image filters. Imports its memory, which the caller sizes up front.
// Addresses and strides are in bytes.

/**
 * The convolution kernel: each output is a weighted sum of the inputs at fixed offsets from it.
 * A tap is 32 bytes: its weight twice, then its offset. Rows are written one after another; the
 * last vector of a row may spill past it, into what is written next.
 */
export function convolve(
  source: usize,
  target: usize,
  taps: usize,
  tapCount: i32,
  width: i32,
  height: i32,
  depth: i32,
  rowStride: usize,
  sliceStride: usize,
): void {
  const tapsEnd = taps + ((<usize>tapCount) << 5)
  const rowBytes = (<usize>width) << 3
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++, target += rowBytes) {
      const row = source + <usize>z * sliceStride + <usize>y * rowStride
      for (let x: usize = 0; x < rowBytes; x += 96) {
        let a = f64x2.splat(0),
          b = a,
          c = a,
          d = a,
          e = a,
          f = a
        for (let tap = taps; tap < tapsEnd; tap += 32) {
          const weight = v128.load(tap)
          const at = row + x + load<u32>(tap, 16)
          a = f64x2.add(a, f64x2.mul(weight, v128.load(at)))
          b = f64x2.add(b, f64x2.mul(weight, v128.load(at, 16)))
          c = f64x2.add(c, f64x2.mul(weight, v128.load(at, 32)))
          d = f64x2.add(d, f64x2.mul(weight, v128.load(at, 48)))
          e = f64x2.add(e, f64x2.mul(weight, v128.load(at, 64)))
          f = f64x2.add(f, f64x2.mul(weight, v128.load(at, 80)))
        }
        const to = target + x
        v128.store(to, a)
        v128.store(to, b, 16)
        v128.store(to, c, 32)
        v128.store(to, d, 48)
        v128.store(to, e, 64)
        v128.store(to, f, 80)
      }
    }
  }
}

/**
 * Sums a region's values along z into one slice, each times the factor of its z. A run is four i32:
 * its x, y and z, and its length.
 */
export function project(
  runs: usize,
  runsEnd: usize,
  values: usize,
  factors: usize,
  slice: usize,
  rowStride: usize,
): void {
  for (; runs < runsEnd; runs += 16) {
    const factor = load<f64>(factors + 8 * load<u32>(runs, 8))
    const both = f64x2.splat(factor)
    let to = slice + 8 * load<u32>(runs) + rowStride * load<u32>(runs, 4)
    const last = to + 8 * load<u32>(runs, 12) - 8
    for (; to < last; to += 16, values += 16) {
      v128.store(to, f64x2.add(v128.load(to), f64x2.mul(both, v128.load(values))))
    }
    if (to > last) continue
    store<f64>(to, load<f64>(to) + factor * load<f64>(values))
    values += 8
  }
}

function resonated(value: v128, last: v128, before: v128, ofLast: v128, ofBefore: v128): v128 {
  return f64x2.add(f64x2.add(value, f64x2.mul(ofBefore, before)), f64x2.mul(ofLast, last))
}

/**
 * Runs two second-order resonators down four columns, from a steady state on the first value. Each
 * step waits on the one before, so four chains side by side are what keep the processor busy. After
 * `skip` steps it records the states, 64 bytes each: the last skipped one, then `count` more.
 */
function resonate(
  at: usize,
  stride: isize,
  skip: i32,
  count: i32,
  poles: usize,
  states: usize,
): void {
  const p = v128.load(poles),
    q = v128.load(poles, 16),
    r = v128.load(poles, 32),
    s = v128.load(poles, 48)
  let a = f64x2.mul(v128.load(at), v128.load(poles, 64)),
    aBefore = a
  let b = f64x2.mul(v128.load(at), v128.load(poles, 80)),
    bBefore = b
  let c = f64x2.mul(v128.load(at, 16), v128.load(poles, 64)),
    cBefore = c
  let d = f64x2.mul(v128.load(at, 16), v128.load(poles, 80)),
    dBefore = d
  for (let n = -skip; ; n++, at += stride) {
    if (n >= 0) {
      v128.store(states, a)
      v128.store(states, b, 16)
      v128.store(states, c, 32)
      v128.store(states, d, 48)
      states += 64
      if (n === count) return
    }
    const left = v128.load(at)
    const aNext = inline.always(resonated(left, a, aBefore, p, q))
    const bNext = inline.always(resonated(left, b, bBefore, r, s))
    aBefore = a
    bBefore = b
    a = aNext
    b = bNext
    const right = v128.load(at, 16)
    const cNext = inline.always(resonated(right, c, cBefore, p, q))
    const dNext = inline.always(resonated(right, d, dBefore, r, s))
    cBefore = c
    dBefore = d
    c = cNext
    d = dNext
  }
}

/** Weighs the states of two columns' forward and backward runs into `count` outputs of each. */
function weigh(
  ahead: usize,
  behind: usize,
  centre: usize,
  stride: usize,
  count: i32,
  weights: usize,
  to: usize,
  toStride: usize,
  toColumn: usize,
  adds: bool,
): void {
  const ofU = v128.load(weights),
    ofUBefore = v128.load(weights, 16)
  const ofV = v128.load(weights, 32),
    ofVBefore = v128.load(weights, 48),
    ofCentre = v128.load(weights, 64)
  for (; count > 0; count--, to += toStride, centre += stride, ahead += 64, behind -= 64) {
    const u = f64x2.mul(ofU, f64x2.add(v128.load(ahead, 64), v128.load(behind, 64)))
    const v = f64x2.mul(ofV, f64x2.add(v128.load(ahead, 80), v128.load(behind, 80)))
    const uBefore = f64x2.mul(ofUBefore, f64x2.add(v128.load(ahead), v128.load(behind)))
    const vBefore = f64x2.mul(ofVBefore, f64x2.add(v128.load(ahead, 16), v128.load(behind, 16)))
    let sum = f64x2.add(f64x2.add(u, uBefore), f64x2.add(v, vBefore))
    sum = f64x2.add(sum, f64x2.mul(ofCentre, v128.load(centre)))
    if (adds) sum = f64x2.add(sum, v128.load64_lane(to + toColumn, v128.load64_zero(to), 1))
    v128.store64_lane(to + toColumn, sum, 1)
    v128.store64_lane(to, sum, 0)
  }
}

/**
 * A symmetric recursive filter down each column of a `length` by `columns` matrix, whose rows are
 * `stride` apart. It keeps `count` outputs from `first`. They are written `toStride` apart, and
 * their columns `toColumn` apart, so a pass can transpose.
 * `poles` is six vectors. `weights` is five: of each resonator's present and previous state, and of
 * the centre value. A second filter with the same poles shares the work, unless `otherTarget` is 0.
 */
export function recurse(
  source: usize,
  stride: usize,
  columns: i32,
  length: i32,
  first: i32,
  count: i32,
  poles: usize,
  states: usize,
  toStride: usize,
  toColumn: usize,
  weights: usize,
  target: usize,
  adds: bool,
  otherWeights: usize,
  otherTarget: usize,
): void {
  const backward = states + ((<usize>(count + 1)) << 6)
  for (let column = 0; column < columns; column += 2) {
    const top = source + ((<usize>column) << 3)
    const pair = (<usize>(column & 2)) << 4
    if (pair === 0) {
      resonate(top, stride, first, count, poles, states)
      resonate(
        top + <usize>(length - 1) * stride,
        -(<isize>stride),
        length - first - count,
        count,
        poles,
        backward,
      )
    }
    const ahead = states + pair
    const behind = backward + ((<usize>(count - 1)) << 6) + pair
    const centre = top + <usize>first * stride
    const at = <usize>column * toColumn
    // A last column with no partner is written over what the other lane gave.
    const toSecond = column + 1 < columns ? toColumn : 0
    weigh(ahead, behind, centre, stride, count, weights, target + at, toStride, toSecond, adds)
    if (otherTarget) {
      const to = otherTarget + at
      weigh(ahead, behind, centre, stride, count, otherWeights, to, toStride, toSecond, false)
    }
  }
}

// The Fourier transform works on two lines at once. An element is 32 bytes: both real parts, then
// both imaginary parts. The table of roots of unity has the same layout.

function storeTurned(to: usize, re: v128, im: v128, root: usize): void {
  const cos = v128.load(root),
    sin = v128.load(root, 16)
  v128.store(to, f64x2.sub(f64x2.mul(re, cos), f64x2.mul(im, sin)))
  v128.store(to, f64x2.add(f64x2.mul(re, sin), f64x2.mul(im, cos)), 16)
}

/** One radix-4 step of Stockham's transform. `run` is the bytes of the sub-transforms done so far. */
function stepByFour(from: usize, to: usize, bytes: usize, run: usize, roots: usize): void {
  const part = bytes >> 2
  for (let p: usize = 0; p < part; p += run) {
    for (let q: usize = 0; q < run; q += 32) {
      const a = from + p + q,
        b = a + part,
        c = b + part,
        d = c + part
      const out = to + 4 * p + q
      const sumRe = f64x2.add(v128.load(a), v128.load(c)),
        sumIm = f64x2.add(v128.load(a, 16), v128.load(c, 16))
      const oddRe = f64x2.add(v128.load(b), v128.load(d)),
        oddIm = f64x2.add(v128.load(b, 16), v128.load(d, 16))
      const gapRe = f64x2.sub(v128.load(a), v128.load(c)),
        gapIm = f64x2.sub(v128.load(a, 16), v128.load(c, 16))
      const turnRe = f64x2.sub(v128.load(b, 16), v128.load(d, 16)),
        turnIm = f64x2.sub(v128.load(d), v128.load(b))
      v128.store(out, f64x2.add(sumRe, oddRe))
      v128.store(out, f64x2.add(sumIm, oddIm), 16)
      inline.always(
        storeTurned(out + run, f64x2.add(gapRe, turnRe), f64x2.add(gapIm, turnIm), roots + p),
      )
      inline.always(
        storeTurned(out + 2 * run, f64x2.sub(sumRe, oddRe), f64x2.sub(sumIm, oddIm), roots + 2 * p),
      )
      inline.always(
        storeTurned(
          out + 3 * run,
          f64x2.sub(gapRe, turnRe),
          f64x2.sub(gapIm, turnIm),
          roots + 3 * p,
        ),
      )
    }
  }
}

/** Replaces two elements by their sum and their difference. */
function butterfly(one: usize, other: usize): void {
  const re = v128.load(one),
    im = v128.load(one, 16)
  const otherRe = v128.load(other),
    otherIm = v128.load(other, 16)
  v128.store(one, f64x2.add(re, otherRe))
  v128.store(one, f64x2.add(im, otherIm), 16)
  v128.store(other, f64x2.sub(re, otherRe))
  v128.store(other, f64x2.sub(im, otherIm), 16)
}

function stepByTwo(from: usize, to: usize, bytes: usize, run: usize, roots: usize): void {
  const part = bytes >> 1
  for (let p: usize = 0; p < part; p += run) {
    for (let q: usize = 0; q < run; q += 32) {
      const a = from + p + q,
        b = a + part
      const out = to + 2 * p + q
      const re = v128.load(a),
        im = v128.load(a, 16)
      const otherRe = v128.load(b),
        otherIm = v128.load(b, 16)
      v128.store(out, f64x2.add(re, otherRe))
      v128.store(out, f64x2.add(im, otherIm), 16)
      inline.always(
        storeTurned(out + run, f64x2.sub(re, otherRe), f64x2.sub(im, otherIm), roots + p),
      )
    }
  }
}

/**
 * One step of an odd radix. Inputs j and radix - j meet the same cosines and opposite sines, so they
 * are folded into a sum and a difference, from which outputs k and radix - k come together.
 */
function stepByOdd(
  from: usize,
  to: usize,
  bytes: usize,
  run: usize,
  roots: usize,
  radix: usize,
): void {
  const part = bytes / radix
  const half = bytes >> 1
  for (let p: usize = 0; p < part; p += run) {
    for (let q: usize = 0; q < run; q += 32) {
      const first = from + p + q
      const out = to + radix * p + q
      let totalRe = v128.load(first),
        totalIm = v128.load(first, 16)
      for (let j = part; j < half; j += part) {
        inline.always(butterfly(first + j, first + bytes - j))
        totalRe = f64x2.add(totalRe, v128.load(first + j))
        totalIm = f64x2.add(totalIm, v128.load(first + j, 16))
      }
      v128.store(out, totalRe)
      v128.store(out, totalIm, 16)
      for (let k: usize = 1; k << 1 < radix; k++) {
        let evenRe = v128.load(first),
          evenIm = v128.load(first, 16)
        let oddRe = f64x2.splat(0),
          oddIm = oddRe
        for (let j = part, turn: usize = 0; j < half; j += part) {
          turn += k * part
          turn -= select<usize>(bytes, 0, turn >= bytes)
          const cos = v128.load(roots + turn),
            sin = v128.load(roots + turn, 16)
          evenRe = f64x2.add(evenRe, f64x2.mul(v128.load(first + j), cos))
          evenIm = f64x2.add(evenIm, f64x2.mul(v128.load(first + j, 16), cos))
          oddRe = f64x2.sub(oddRe, f64x2.mul(v128.load(first + bytes - j, 16), sin))
          oddIm = f64x2.add(oddIm, f64x2.mul(v128.load(first + bytes - j), sin))
        }
        const other = radix - k
        inline.always(
          storeTurned(
            out + k * run,
            f64x2.add(evenRe, oddRe),
            f64x2.add(evenIm, oddIm),
            roots + k * p,
          ),
        )
        inline.always(
          storeTurned(
            out + other * run,
            f64x2.sub(evenRe, oddRe),
            f64x2.sub(evenIm, oddIm),
            roots + other * p,
          ),
        )
      }
    }
  }
}

/** The discrete Fourier transform, in place, of `lines` lines of any length. `work` holds two lines. */
export function fourier(
  re: usize,
  im: usize,
  length: i32,
  stride: usize,
  lines: i32,
  lineStride: usize,
  roots: usize,
  work: usize,
): void {
  const bytes = (<usize>length) << 5
  for (let line = 0; line < lines; line += 2) {
    const start = <usize>line * lineStride
    const second = line + 1 < lines ? lineStride : 0
    let from = work
    let to = work + bytes
    for (let at = start, held = from; held < to; at += stride, held += 32) {
      v128.store(held, v128.load64_lane(re + at + second, v128.load64_zero(re + at), 1))
      v128.store(held, v128.load64_lane(im + at + second, v128.load64_zero(im + at), 1), 16)
    }
    for (let left = <usize>length, run: usize = 32; left > 1;) {
      let radix: usize = left % 4 === 0 ? 4 : 2
      while (left % radix !== 0) radix++
      if (radix === 4) stepByFour(from, to, bytes, run, roots)
      else if (radix === 2) stepByTwo(from, to, bytes, run, roots)
      else stepByOdd(from, to, bytes, run, roots, radix)
      const done = to
      to = from
      from = done
      left /= radix
      run *= radix
    }
    for (let at = start, held = from; held < from + bytes; at += stride, held += 32) {
      store<f64>(re + at + second, load<f64>(held, 8))
      store<f64>(im + at + second, load<f64>(held, 24))
      store<f64>(re + at, load<f64>(held))
      store<f64>(im + at, load<f64>(held, 16))
    }
  }
}
