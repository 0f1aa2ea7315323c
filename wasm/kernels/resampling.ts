// Cubic B-spline interpolation of a scan, in float32 SIMD. Imports its memory.
// Addresses and strides are in bytes.
//
// The spline's coefficients lie in a block with a border of two voxels on every side, so that no
// sample needs a test for the edge. A row's stride is a whole number of vectors.

const border = 2
const pole: f32 = <f32>(Math.sqrt(3) - 2)
/** Past this many voxels, a value's part in a coefficient is below float32 rounding. */
const reach = 14
/** Keeps a filter that runs into a blank from decaying to denormal numbers, which are slow. */
const tiny: f32 = 1e-25

/** The index within a line that stands for any index, with the ends reflected. */
function reflected(index: i32, length: i32): i32 {
  const period = max(1, 2 * length - 2)
  const phase = abs(index) % period
  return phase < length ? phase : period - phase
}

/** Sets each value of a row to `keep` times itself plus `take` times that of another row. */
function blend(row: usize, other: usize, bytes: usize, keep: f32, take: f32): void {
  const kept = f32x4.splat(keep)
  const taken = f32x4.splat(take)
  const floor = f32x4.splat(tiny)
  for (let at: usize = 0; at < bytes; at += 16) {
    const own = f32x4.add(f32x4.mul(kept, v128.load(row + at)), floor)
    v128.store(row + at, f32x4.add(own, f32x4.mul(taken, v128.load(other + at))))
  }
}

/**
 * Turns `length` rows of samples into spline coefficients down their columns, as engine/image/spline.ts
 * does, and fills the border rows. `start` is the first row of the border.
 */
function filterColumns(start: usize, length: i32, stride: usize, bytes: usize): void {
  const first = start + <usize>border * stride
  const last = first + <usize>(length - 1) * stride
  if (length > 1) {
    // The first border row is free until the end, and gathers the filter's starting state.
    memory.fill(start, 0, bytes)
    let power: f32 = 6
    for (let n = 0; n < reach; n++, power *= pole) {
      blend(start, first + <usize>reflected(n, length) * stride, bytes, 1, power)
    }
    memory.copy(first, start, bytes)
    for (let row = first + stride; row <= last; row += stride) {
      blend(row, row - stride, bytes, 6, pole)
    }
    const endGain = pole / (pole * pole - 1)
    blend(last, last - stride, bytes, endGain, endGain * pole)
    for (let row = last; row > first; row -= stride) blend(row - stride, row, bytes, -pole, pole)
  }
  for (let n = 1; n <= border; n++) {
    const beyond = <usize>n * stride
    memory.copy(first - beyond, first + <usize>reflected(n, length) * stride, bytes)
    memory.copy(last + beyond, last - <usize>reflected(n, length) * stride, bytes)
  }
}

/** Both sides are multiples of four values. */
function transpose(from: usize, to: usize, rowBytes: usize, columnBytes: usize): void {
  for (let y: usize = 0; y < columnBytes; y += 16, from += 4 * rowBytes) {
    for (let x: usize = 0, at = to + y; x < rowBytes; x += 16, at += 4 * columnBytes) {
      const a = v128.load(from + x)
      const b = v128.load(from + x + rowBytes)
      const c = v128.load(from + x + 2 * rowBytes)
      const d = v128.load(from + x + 3 * rowBytes)
      const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5)
      const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7)
      const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5)
      const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7)
      v128.store(at, v128.shuffle<f64>(abLow, cdLow, 0, 2))
      v128.store(at + columnBytes, v128.shuffle<f64>(abLow, cdLow, 1, 3))
      v128.store(at + 2 * columnBytes, v128.shuffle<f64>(abHigh, cdHigh, 0, 2))
      v128.store(at + 3 * columnBytes, v128.shuffle<f64>(abHigh, cdHigh, 1, 3))
    }
  }
}

/**
 * Notes which samples of a slice are not 0, a byte each, and then filters the slice along x and y.
 * The filter runs down columns, so for x the slice is transposed into `scratch` and back.
 */
export function filterSlice(
  slice: usize,
  marks: usize,
  scratch: usize,
  width: i32,
  height: i32,
  rowBytes: usize,
  columnBytes: usize,
): void {
  const end = slice + (rowBytes >> 2) * columnBytes
  for (let at = slice; at < end; at += 16, marks += 4) {
    const words = f32x4.ne(v128.load(at), f32x4.splat(0))
    const shorts = i16x8.narrow_i32x4_s(words, words)
    v128.store32_lane(marks, i8x16.narrow_i16x8_s(shorts, shorts), 0)
  }
  transpose(slice, scratch, rowBytes, columnBytes)
  filterColumns(scratch, width, columnBytes, columnBytes)
  transpose(scratch, slice, columnBytes, rowBytes)
  filterColumns(slice, height, rowBytes, rowBytes)
}

/** Filters one row of every slice along z. */
export function filterAcross(row: usize, depth: i32, sliceBytes: usize, rowBytes: usize): void {
  filterColumns(row, depth, sliceBytes, rowBytes)
}

/** The polynomials of the four weights, from the cubic term down. */
const polynomials = memory.data<f32>([-1, 3, -3, 1, 3, -6, 3, 0, -3, 0, 3, 0, 1, 4, 1, 0], 16)

/** Six times the weights of the four coefficients around a position, `t` past the second of them. */
function weights(t: v128): v128 {
  let sum = f32x4.add(f32x4.mul(v128.load(polynomials), t), v128.load(polynomials, 16))
  sum = f32x4.add(f32x4.mul(sum, t), v128.load(polynomials, 32))
  return f32x4.add(f32x4.mul(sum, t), v128.load(polynomials, 48))
}

/**
 * Samples `count` points along a line. `line` holds two vectors: the first point and the step, in the
 * indices of the block with its border. A point whose eight nearest samples are all 0 is 0.
 */
export function sampleLine(
  block: usize,
  marks: usize,
  rowBytes: usize,
  sliceBytes: usize,
  line: usize,
  target: usize,
  count: i32,
): void {
  const row = rowBytes >> 2
  const slice = sliceBytes >> 2
  // Adding 2^23 to a whole number leaves that number in the low bits of the sum.
  const lift = f32x4.splat(8388608)
  let steps = f32x4.splat(0)
  for (const end = target + 4 * count; target < end; target += 4) {
    const point = f32x4.add(v128.load(line), f32x4.mul(v128.load(line, 16), steps))
    steps = f32x4.add(steps, f32x4.splat(1))
    const floor = f32x4.floor(point)
    const index = i32x4.sub(f32x4.add(floor, lift), lift)
    const cell =
      <usize>i32x4.extract_lane(index, 0) +
      <usize>i32x4.extract_lane(index, 1) * row +
      <usize>i32x4.extract_lane(index, 2) * slice
    const mark = marks + cell
    const near = (<u32>load<u16>(mark)) | (<u32>load<u16>(mark + row))
    if (!(near | (<u32>load<u16>(mark + slice)) | (<u32>load<u16>(mark + slice + row)))) {
      store<f32>(target, 0)
      continue
    }
    const t = f32x4.sub(point, floor)
    const alongY = inline.always(weights(v128.shuffle<f32>(t, t, 1, 1, 1, 1)))
    let alongZ = inline.always(weights(v128.shuffle<f32>(t, t, 2, 2, 2, 2)))
    // A vector holds four neighbours along x, which are weighted last.
    let sums = f32x4.splat(0)
    let at = block + 4 * (cell - 1 - row - slice)
    for (let plane = 0; plane < 4; plane++, at += sliceBytes) {
      const third = at + 2 * rowBytes
      const a = f32x4.mul(v128.load(at), v128.shuffle<f32>(alongY, alongY, 0, 0, 0, 0))
      const b = f32x4.mul(v128.load(at + rowBytes), v128.shuffle<f32>(alongY, alongY, 1, 1, 1, 1))
      const c = f32x4.mul(v128.load(third), v128.shuffle<f32>(alongY, alongY, 2, 2, 2, 2))
      const d = f32x4.mul(
        v128.load(third + rowBytes),
        v128.shuffle<f32>(alongY, alongY, 3, 3, 3, 3),
      )
      const rows = f32x4.add(f32x4.add(a, b), f32x4.add(c, d))
      sums = f32x4.add(sums, f32x4.mul(rows, v128.shuffle<f32>(alongZ, alongZ, 0, 0, 0, 0)))
      alongZ = v128.shuffle<f32>(alongZ, alongZ, 1, 2, 3, 0)
    }
    const terms = f32x4.mul(sums, inline.always(weights(v128.shuffle<f32>(t, t, 0, 0, 0, 0))))
    const pairs = f32x4.add(terms, v128.shuffle<f32>(terms, terms, 2, 3, 0, 1))
    const sum = f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1)
    store<f32>(target, sum * <f32>(1.0 / 216))
  }
}
