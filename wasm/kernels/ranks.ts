// Orders a short vector with hardly a branch that depends on it. main/engine/learning/column-order.ts is the only caller.
// Imports its memory, and uses none of it for itself.

/** The low bits of a key hold its index, so there can be 128 values. */
const INDEX_MASK = 127

/**
 * Four keys (i32) that rise with the values, though close values may share all but the index bits. They are the
 * leading bits of each value's distance from `origin`, which keeps apart values that have a large common part.
 */
function keysOf(values: usize, origin: v128, indices: v128): v128 {
  const low = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(values), origin))
  const high = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(values, 16), origin))
  // Adding 0 turns −0 into 0. The bits of a negative number fall as it rises, so they are flipped.
  const bits = f32x4.add(v128.shuffle<i64>(low, high, 0, 2), f32x4.splat(0))
  const rising = v128.xor(bits, i32x4.shr_u(i32x4.shr_s(bits, 31), 1))
  return v128.or(v128.andnot(rising, i32x4.splat(INDEX_MASK)), indices)
}

/** Writes the indices of four keys at their places. */
function place(keys: v128, places: v128, order: usize): void {
  const indices = v128.and(keys, i32x4.splat(INDEX_MASK))
  v128.store32_lane(order + 4 * i32x4.extract_lane(places, 0), indices, 0)
  v128.store32_lane(order + 4 * i32x4.extract_lane(places, 1), indices, 1)
  v128.store32_lane(order + 4 * i32x4.extract_lane(places, 2), indices, 2)
  v128.store32_lane(order + 4 * i32x4.extract_lane(places, 3), indices, 3)
}

/** An insertion sort, which has only the values with equal keys left to move. */
function finish(values: usize, count: u32, order: usize): void {
  let greatest: f64 = -Infinity
  for (let next = order; next < order + 4 * count; next += 4) {
    const index = load<u32>(next)
    const value = load<f64>(values + 8 * index)
    if (value >= greatest) {
      greatest = value
      continue
    }
    let at = next
    for (; at > order && load<f64>(values + 8 * load<u32>(at - 4)) > value; at -= 4)
      store<u32>(at, load<u32>(at - 4))
    store<u32>(at, index)
  }
}

/**
 * Writes the indices (i32) that sort `count` finite values (f64), with ties in their own order. A key's place
 * is the number of smaller keys. `keys` is scratch, and each array needs room for 16 more than `count`.
 */
export function orderByCounting(values: usize, count: u32, keys: usize, order: usize): void {
  const origin = v128.load64_splat(values)
  for (let i: u32 = 0; i < count; i += 4) {
    const indices = i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3))
    v128.store(keys + 4 * i, inline.always(keysOf(values + 8 * i, origin, indices)))
  }
  // The padding ranks last, so it lands just past the result.
  const end = keys + 4 * count
  for (let at = end; at < end + 64; at += 16) v128.store(at, i32x4.splat(i32.MAX_VALUE))
  for (let own = keys; own < end; own += 64) {
    const a = v128.load(own)
    const b = v128.load(own, 16)
    const c = v128.load(own, 32)
    const d = v128.load(own, 48)
    let belowA = i32x4.splat(0)
    let belowB = belowA
    let belowC = belowA
    let belowD = belowA
    for (let at = keys; at < end; at += 4) {
      // A true comparison is −1.
      const other = v128.load32_splat(at)
      belowA = i32x4.sub(belowA, i32x4.gt_s(a, other))
      belowB = i32x4.sub(belowB, i32x4.gt_s(b, other))
      belowC = i32x4.sub(belowC, i32x4.gt_s(c, other))
      belowD = i32x4.sub(belowD, i32x4.gt_s(d, other))
    }
    inline.always(place(a, belowA, order))
    inline.always(place(b, belowB, order))
    inline.always(place(c, belowC, order))
    inline.always(place(d, belowD, order))
  }
  finish(values, count, order)
}
