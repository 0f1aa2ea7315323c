// The segmenter's loops, on float32: filters over whole volumes, and a small neural network.
// A loop may read and write up to two vectors past the end of an array.
// Imports its memory, and uses none of it for itself.

const MEAN = 0
const LARGEST = 1

function combineThree(low: v128, own: v128, high: v128, quarter: v128, mode: i32): v128 {
  if (mode === LARGEST) return f32x4.pmax(f32x4.pmax(low, high), own)
  if (mode !== MEAN) return f32x4.pmin(f32x4.pmin(low, high), own)
  return f32x4.mul(quarter, f32x4.add(f32x4.add(low, high), f32x4.add(own, own)))
}

function combine(
  to: usize,
  from: usize,
  start: i32,
  end: i32,
  before: i32,
  after: i32,
  mode: i32,
): void {
  const quarter = f32x4.splat(0.25)
  to += start << 2
  let own = from + (start << 2)
  let low = own - (before << 2)
  let high = own + (after << 2)
  for (const last = from + (end << 2); own < last; own += 32, low += 32, high += 32, to += 32) {
    const a = inline.always(
      combineThree(v128.load(low), v128.load(own), v128.load(high), quarter, mode),
    )
    const b = inline.always(
      combineThree(v128.load(low, 16), v128.load(own, 16), v128.load(high, 16), quarter, mode),
    )
    v128.store(to, a)
    v128.store(to, b, 16)
  }
}

function combineBlocks(
  to: usize,
  from: usize,
  length: i32,
  blocks: i32,
  offset: i32,
  mode: i32,
): void {
  const first = max(0, min(offset, length - offset))
  const last = length - first
  const reach = 2 * offset <= length ? offset : 0
  for (let block = 0; block < blocks; block++) {
    inline.always(combine(to, from, 0, first, 0, offset, mode))
    inline.always(combine(to, from, first, last, reach, reach, mode))
    inline.always(combine(to, from, last, length, offset, 0, mode))
    to += length << 2
    from += length << 2
  }
}

/**
 * Combines each value with the two that lie `offset` before and after it in its block: their mean
 * with weights 1, 2, 1 (mode 0), the largest (1) or the smallest (2). A value stands in for a
 * neighbour that lies outside the block.
 */
export function sweep(
  to: usize,
  from: usize,
  length: i32,
  blocks: i32,
  offset: i32,
  mode: i32,
): void {
  if (mode === MEAN) inline.always(combineBlocks(to, from, length, blocks, offset, MEAN))
  else if (mode === LARGEST) inline.always(combineBlocks(to, from, length, blocks, offset, LARGEST))
  else inline.always(combineBlocks(to, from, length, blocks, offset, 2))
}

export function multiply(to: usize, a: usize, b: usize, count: i32): void {
  for (let at = 0; at < count << 2; at += 16) {
    v128.store(to + at, f32x4.mul(v128.load(a + at), v128.load(b + at)))
  }
}

export function add(to: usize, from: usize, count: i32): void {
  for (let at = 0; at < count << 2; at += 16) {
    v128.store(to + at, f32x4.add(v128.load(to + at), v128.load(from + at)))
  }
}

/** max(0, slope × value + intercept) */
export function ramp(to: usize, from: usize, count: i32, slope: f32, intercept: f32): void {
  const slopes = f32x4.splat(slope)
  const intercepts = f32x4.splat(intercept)
  for (let at = 0; at < count << 2; at += 16) {
    const value = f32x4.add(f32x4.mul(slopes, v128.load(from + at)), intercepts)
    v128.store(to + at, f32x4.pmax(value, f32x4.splat(0)))
  }
}

/** The sum of a × b. */
export function dot(a: usize, b: usize, count: i32): f64 {
  let total: f64 = 0
  let at = 0
  // Short runs keep float32's rounding small.
  for (; at + 256 <= count; at += 256) {
    let sum = f32x4.splat(0)
    for (let n = at << 2; n < (at + 256) << 2; n += 16) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(a + n), v128.load(b + n)))
    }
    total += sumOfLanes(sum)
  }
  for (; at < count; at++) total += load<f32>(a + (at << 2)) * load<f32>(b + (at << 2))
  return total
}

/**
 * Carries the largest value along rays: to[i] = max(from[i], fade[i] × to[i − offset]). The offset
 * is at least 4 either way.
 */
export function ray(to: usize, from: usize, fade: usize, count: i32, offset: i32): void {
  const reach = min(abs(offset), count)
  const start = offset > 0 ? 0 : count - reach
  memory.copy(to + (start << 2), from + (start << 2), reach << 2)
  const step = offset > 0 ? 16 : -16
  let at = (offset > 0 ? reach : count - reach - 4) << 2
  for (let left = count - reach; left > 0; left -= 4, at += step) {
    const carried = f32x4.mul(v128.load(fade + at), v128.load(to + at - (offset << 2)))
    v128.store(to + at, f32x4.pmax(v128.load(from + at), carried))
  }
}

function sumOfLanes(v: v128): f32 {
  const low = f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1)
  return low + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3)
}

/** A row of the network's values holds one unit, for a batch of 128 voxels. */
const ROW = 512

/**
 * to[i] = Σ weights[i × rowStep + k × termStep] × from[k], for rows i in fours. Eight sums stay in
 * registers while all their terms pass.
 */
export function layer(
  to: usize,
  weights: usize,
  from: usize,
  rows: i32,
  terms: i32,
  rowStep: i32,
  termStep: i32,
): void {
  const next = rowStep << 2
  for (let row = 0; row < rows; row += 4) {
    for (let column = 0; column < ROW; column += 32) {
      let a0 = f32x4.splat(0)
      let a1 = a0
      let b0 = a0
      let b1 = a0
      let c0 = a0
      let c1 = a0
      let d0 = a0
      let d1 = a0
      let weight = weights + row * next
      let source = from + column
      for (const end = source + terms * ROW; source < end; source += ROW) {
        const low = v128.load(source)
        const high = v128.load(source, 16)
        let factor = v128.load32_splat(weight)
        a0 = f32x4.add(a0, f32x4.mul(factor, low))
        a1 = f32x4.add(a1, f32x4.mul(factor, high))
        factor = v128.load32_splat(weight + next)
        b0 = f32x4.add(b0, f32x4.mul(factor, low))
        b1 = f32x4.add(b1, f32x4.mul(factor, high))
        factor = v128.load32_splat(weight + 2 * next)
        c0 = f32x4.add(c0, f32x4.mul(factor, low))
        c1 = f32x4.add(c1, f32x4.mul(factor, high))
        factor = v128.load32_splat(weight + 3 * next)
        d0 = f32x4.add(d0, f32x4.mul(factor, low))
        d1 = f32x4.add(d1, f32x4.mul(factor, high))
        weight += termStep << 2
      }
      const target = to + row * ROW + column
      v128.store(target, a0)
      v128.store(target, a1, 16)
      v128.store(target + ROW, b0)
      v128.store(target + ROW, b1, 16)
      v128.store(target + 2 * ROW, c0)
      v128.store(target + 2 * ROW, c1, 16)
      v128.store(target + 3 * ROW, d0)
      v128.store(target + 3 * ROW, d1, 16)
    }
  }
}

/** to[i × terms + k] = the sum over the batch of errors[i] × inputs[k]. */
export function gradient(to: usize, errors: usize, inputs: usize, rows: i32, terms: i32): void {
  for (let row = 0; row < rows; row += 2) {
    for (let term = 0; term < terms; term += 4) {
      let a0 = f32x4.splat(0)
      let a1 = a0
      let a2 = a0
      let a3 = a0
      let b0 = a0
      let b1 = a0
      let b2 = a0
      let b3 = a0
      let error = errors + row * ROW
      let source = inputs + term * ROW
      for (const end = source + ROW; source < end; source += 16, error += 16) {
        const a = v128.load(error)
        const b = v128.load(error, ROW)
        let input = v128.load(source)
        a0 = f32x4.add(a0, f32x4.mul(a, input))
        b0 = f32x4.add(b0, f32x4.mul(b, input))
        input = v128.load(source, ROW)
        a1 = f32x4.add(a1, f32x4.mul(a, input))
        b1 = f32x4.add(b1, f32x4.mul(b, input))
        input = v128.load(source, 2 * ROW)
        a2 = f32x4.add(a2, f32x4.mul(a, input))
        b2 = f32x4.add(b2, f32x4.mul(b, input))
        input = v128.load(source, 3 * ROW)
        a3 = f32x4.add(a3, f32x4.mul(a, input))
        b3 = f32x4.add(b3, f32x4.mul(b, input))
      }
      const target = to + ((row * terms + term) << 2)
      v128.store(target, inline.always(sumsOfLanes(a0, a1, a2, a3)))
      v128.store(target + (terms << 2), inline.always(sumsOfLanes(b0, b1, b2, b3)))
    }
  }
}

function pairSums(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7))
}

function sumsOfLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  return inline.always(pairSums(inline.always(pairSums(a, b)), inline.always(pairSums(c, d))))
}

/** Clears the errors of units that were not active. */
export function gate(errors: usize, values: usize, count: i32): void {
  for (let at = 0; at < count << 2; at += 16) {
    const active = f32x4.gt(v128.load(values + at), f32x4.splat(0))
    v128.store(errors + at, v128.and(active, v128.load(errors + at)))
  }
}

/** Rows of int16 features become (value − mean) × scale, within ±`limit`. */
export function standardise(
  to: usize,
  from: usize,
  means: usize,
  scales: usize,
  rows: i32,
  limit: f32,
): void {
  const high = f32x4.splat(limit)
  const low = f32x4.splat(-limit)
  for (let row = 0; row < rows; row++) {
    const mean = v128.load32_splat(means + (row << 2))
    const scale = v128.load32_splat(scales + (row << 2))
    for (const end = to + ROW; to < end; to += 16, from += 8) {
      const value = f32x4.convert_i32x4_s(v128.load16x4_s(from))
      v128.store(to, f32x4.pmin(f32x4.pmax(f32x4.mul(f32x4.sub(value, mean), scale), low), high))
    }
  }
}

/**
 * One step of AdamW (Loshchilov and Hutter, ICLR 2019), whose decay draws the weights towards
 * `anchors`. A floor under both moments keeps them from becoming slow subnormal numbers.
 */
export function adam(
  weights: usize,
  gradients: usize,
  firsts: usize,
  seconds: usize,
  anchors: usize,
  count: i32,
  rate: f32,
  decay: f32,
): void {
  const floor = f32x4.splat(1e-15)
  for (let at = 0; at < count << 2; at += 16) {
    const slope = f32x4.add(v128.load(gradients + at), floor)
    let first = v128.load(firsts + at)
    first = f32x4.add(first, f32x4.mul(f32x4.splat(0.1), f32x4.sub(slope, first)))
    let second = v128.load(seconds + at)
    const square = f32x4.add(f32x4.mul(slope, slope), f32x4.splat(1e-10))
    second = f32x4.add(second, f32x4.mul(f32x4.splat(0.01), f32x4.sub(square, second)))
    v128.store(firsts + at, first)
    v128.store(seconds + at, second)
    const weight = v128.load(weights + at)
    const pull = f32x4.mul(f32x4.splat(decay), f32x4.sub(weight, v128.load(anchors + at)))
    const move = f32x4.add(f32x4.div(first, f32x4.sqrt(second)), f32x4.add(pull, floor))
    v128.store(weights + at, f32x4.sub(weight, f32x4.mul(f32x4.splat(rate), move)))
  }
}
