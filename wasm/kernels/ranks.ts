// Orders a short vector without a branch that depends on it. main/engine/learning/column-order.ts is the only caller.
// Imports its memory, and uses none of it for itself.

/**
 * Writes the indices (i32) that sort `count` finite values (f64), with ties in their own order. A
 * value's place is the number of smaller values, plus the number of equal values before it.
 * `values` needs room for four more, and `ties` is scratch for `count` i32.
 */
export function orderByCounting(values: usize, count: u32, ties: usize, order: usize): void {
  const end = values + 8 * count
  v128.store(end, f64x2.splat(Infinity))
  v128.store(end, f64x2.splat(Infinity), 16)
  memory.fill(ties, 0, 4 * count)
  for (let index: u32 = 0; index < count; index++) {
    const own = v128.load64_splat(values + 8 * index)
    let even = i64x2.splat(0)
    let odd = even
    for (let at = values; at < end; at += 32) {
      // A true comparison is −1.
      even = i64x2.sub(even, f64x2.lt(v128.load(at), own))
      odd = i64x2.sub(odd, f64x2.lt(v128.load(at, 16), own))
    }
    const both = i64x2.add(even, odd)
    const smaller = <u32>(i64x2.extract_lane(both, 0) + i64x2.extract_lane(both, 1))
    const equal = load<u32>(ties + 4 * smaller)
    store<u32>(ties + 4 * smaller, equal + 1)
    store<u32>(order + 4 * (smaller + equal), index)
  }
}
