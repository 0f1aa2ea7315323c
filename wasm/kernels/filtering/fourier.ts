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
