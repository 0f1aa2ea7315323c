// A symmetric recursive filter: two second-order resonators run forwards along a line, and again
// backwards, and each output is a weighted sum of their states. A line is stored as the four states
// with which the forward run starts, the four of the backward run, and then its values.
// `poles` is four vectors: each resonator's weights of its last state and of the one before.
// `weights` is five: of each resonator's present and last state, and of the line's own value.

function resonated(value: v128, last: v128, before: v128, ofLast: v128, ofBefore: v128): v128 {
  return f64x2.add(f64x2.add(value, f64x2.mul(ofBefore, before)), f64x2.mul(ofLast, last))
}

/**
 * Runs along four columns for `count` values from `at`, which are `step` apart. Each step waits on the one
 * before, so four chains side by side are what keep the processor busy. It starts from the four rows at
 * `top`, and records the states, 64 bytes each: the first at `states`, the one before it, and `count` more.
 */
function run(
  top: usize,
  stride: usize,
  at: usize,
  step: isize,
  count: u32,
  poles: usize,
  states: usize,
): void {
  const p = v128.load(poles),
    q = v128.load(poles, 16),
    r = v128.load(poles, 32),
    s = v128.load(poles, 48)
  let a = v128.load(top),
    aBefore = v128.load(top + stride)
  let b = v128.load(top + 2 * stride),
    bBefore = v128.load(top + 3 * stride)
  let c = v128.load(top, 16),
    cBefore = v128.load(top + stride, 16)
  let d = v128.load(top + 2 * stride, 16),
    dBefore = v128.load(top + 3 * stride, 16)
  v128.store(states - 64, aBefore)
  v128.store(states - 48, bBefore)
  v128.store(states - 32, cBefore)
  v128.store(states - 16, dBefore)
  const last = states + 64 * count
  // Two steps a turn, so that a state and the one before it change places and are never copied.
  for (; states <= last; at += 2 * step, states += 128) {
    v128.store(states, a)
    v128.store(states, b, 16)
    v128.store(states, c, 32)
    v128.store(states, d, 48)
    aBefore = inline.always(resonated(v128.load(at), a, aBefore, p, q))
    bBefore = inline.always(resonated(v128.load(at), b, bBefore, r, s))
    cBefore = inline.always(resonated(v128.load(at, 16), c, cBefore, p, q))
    dBefore = inline.always(resonated(v128.load(at, 16), d, dBefore, r, s))
    v128.store(states, aBefore, 64)
    v128.store(states, bBefore, 80)
    v128.store(states, cBefore, 96)
    v128.store(states, dBefore, 112)
    const next = at + step
    a = inline.always(resonated(v128.load(next), aBefore, a, p, q))
    b = inline.always(resonated(v128.load(next), bBefore, b, r, s))
    c = inline.always(resonated(v128.load(next, 16), cBefore, c, p, q))
    d = inline.always(resonated(v128.load(next, 16), dBefore, d, r, s))
  }
}

function weighed(weights: usize, u: v128, uLast: v128, v: v128, vLast: v128, own: v128): v128 {
  const first = f64x2.add(
    f64x2.mul(v128.load(weights), u),
    f64x2.mul(v128.load(weights, 16), uLast),
  )
  const second = f64x2.add(
    f64x2.mul(v128.load(weights, 32), v),
    f64x2.mul(v128.load(weights, 48), vLast),
  )
  return f64x2.add(f64x2.add(first, second), f64x2.mul(v128.load(weights, 64), own))
}

/**
 * Runs backwards up two columns, for the `count` values before `at`, and writes each output as soon as
 * both of its runs are known. `states` are the forward run's, and `behind` is where this run goes on from.
 */
function runBackwards(
  at: usize,
  stride: usize,
  count: u32,
  poles: usize,
  states: usize,
  behind: usize,
  toStride: u32,
  toSecond: usize,
  weights: usize,
  target: usize,
  adds: bool,
  otherWeights: usize,
  otherTarget: usize,
  hasOther: bool,
): void {
  const p = v128.load(poles),
    q = v128.load(poles, 16),
    r = v128.load(poles, 32),
    s = v128.load(poles, 48)
  let a = v128.load(behind),
    aBefore = v128.load(behind - 64)
  let b = v128.load(behind, 16),
    bBefore = v128.load(behind - 48)
  let to = target + count * toStride
  const toOther = otherTarget - target
  for (let ahead = states + 64 * count; ahead !== states;) {
    ahead -= 64
    at -= stride
    to -= toStride
    const own = v128.load(at)
    const aNext = inline.always(resonated(own, a, aBefore, p, q))
    const bNext = inline.always(resonated(own, b, bBefore, r, s))
    aBefore = a
    bBefore = b
    a = aNext
    b = bNext
    const u = f64x2.add(v128.load(ahead, 64), a)
    const v = f64x2.add(v128.load(ahead, 80), b)
    const uLast = f64x2.add(v128.load(ahead), aBefore)
    const vLast = f64x2.add(v128.load(ahead, 16), bBefore)
    let sum = inline.always(weighed(weights, u, uLast, v, vLast, own))
    if (adds) sum = f64x2.add(sum, v128.load64_lane(to + toSecond, v128.load64_zero(to), 1))
    v128.store64_lane(to + toSecond, sum, 1)
    v128.store64_lane(to, sum, 0)
    if (!hasOther) continue
    const other = inline.always(weighed(otherWeights, u, uLast, v, vLast, own))
    v128.store64_lane(to + toOther + toSecond, other, 1)
    v128.store64_lane(to + toOther, other, 0)
  }
}

/**
 * Filters each column of a matrix whose rows are `stride` apart. Its lines have `count` values, and
 * for every four columns `stretches` gives the first output that is wanted and the end of them (u32).
 * Outputs are written `toStride` apart, and their columns `toColumn` apart, so a pass can transpose. A second
 * filter with the same poles shares the work, unless `otherTarget` is 0. Two rows past the last are read.
 * `work` has room for the states of `count` + 8 values.
 */
export function recurse(
  source: usize,
  stride: usize,
  columns: u32,
  count: u32,
  stretches: usize,
  poles: usize,
  work: usize,
  toStride: u32,
  toColumn: u32,
  weights: usize,
  target: usize,
  adds: bool,
  otherWeights: usize,
  otherTarget: usize,
): void {
  for (let column: u32 = 0; column < columns; column += 2) {
    const first = load<u32>(stretches + 8 * (column >> 2))
    const end = load<u32>(stretches + 8 * (column >> 2), 4)
    if (first >= end) continue
    const top = source + 8 * column
    const values = top + 8 * stride
    const forwards = work + 64
    const backwards = forwards + 64 * (end + 3)
    if ((column & 2) === 0) {
      run(top, stride, values, stride, end, poles, forwards)
      run(
        top + 4 * stride,
        stride,
        values + stride * (count - 1),
        -stride,
        count - end,
        poles,
        backwards,
      )
    }
    const at = values + stride * end
    const ahead = forwards + 64 * first + 16 * (column & 2)
    const behind = backwards + 64 * (count - end) + 16 * (column & 2)
    const to = target + column * toColumn + first * toStride
    const other = to + otherTarget - target
    const length = end - first
    // A last column with no partner is written over what the other lane gave.
    const second = column + 1 < columns ? toColumn : 0
    // Each kind of pass gets a loop of its own, with no choice left in it.
    // prettier-ignore
    if (otherTarget) inline.always(runBackwards(at, stride, length, poles, ahead, behind, toStride, second, weights, to, false, otherWeights, other, true))
    else if (adds) inline.always(runBackwards(at, stride, length, poles, ahead, behind, toStride, second, weights, to, true, 0, 0, false))
    else inline.always(runBackwards(at, stride, length, poles, ahead, behind, toStride, second, weights, to, false, 0, 0, false))
  }
}

/** Makes each of some rows a line: eight states of zero, and then `count` of its values. */
export function copyRows(
  source: usize,
  stride: usize,
  rows: u32,
  count: u32,
  target: usize,
  toStride: u32,
): void {
  for (; rows > 0; rows--, source += stride, target += toStride) {
    for (let at: u32 = 0; at < 64; at += 16) v128.store(target + at, f64x2.splat(0))
    for (let at: u32 = 0; at < 8 * count; at += 16)
      v128.store(target + at, v128.load(source + at), 64)
  }
}

/**
 * Copies a list of rows. Each is three u32, in values: its two offsets, and its length. In the target,
 * `place` rows of that length come before it.
 */
export function moveRows(
  source: usize,
  target: usize,
  rows: usize,
  rowCount: u32,
  place: u32,
): void {
  for (const end = rows + 12 * rowCount; rows < end; rows += 12) {
    const bytes: u32 = 8 * load<u32>(rows, 8)
    const from = source + 8 * load<u32>(rows)
    const to = target + 8 * load<u32>(rows, 4) + place * bytes
    for (let at: u32 = 8; at < bytes; at += 16) v128.store(to + at - 8, v128.load(from + at - 8))
    if (bytes & 8) store<f64>(to + bytes - 8, load<f64>(from + bytes - 8))
  }
}
