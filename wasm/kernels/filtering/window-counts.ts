/**
 * For each voxel of a run and each limit from 1 to an even `limitCount`, counts the values (u16) below that
 * limit in the square window whose first corner is at the voxel. The counts (u16) of one limit are
 * written in a row, `perLimit` bytes from those of the next. Eight voxels are counted at once, so up
 * to 7 more counts are written. `columns` has room for the run, the window's side and 16 more.
 */
export function countBelow(
  corner: usize,
  rowBytes: u32,
  length: u32,
  side: u32,
  limitCount: u32,
  columns: usize,
  counts: usize,
  perLimit: u32,
): void {
  for (let limit: u32 = 1; limit <= limitCount; limit += 2, counts += 2 * perLimit) {
    // Two limits share each load. Their counts down a column fit the two bytes of one lane.
    const first = i16x8.splat(i16(limit))
    const second = i16x8.splat(i16(limit + 1))
    for (let x: u32 = 0; x < 2 * (length + side - 1); x += 16) {
      let low = i16x8.splat(0)
      let high = low
      for (let at = corner + x, end = at + side * rowBytes; at < end; at += rowBytes) {
        const values = v128.load(at)
        low = i16x8.sub(low, i16x8.gt_s(first, values))
        high = i16x8.sub(high, i16x8.gt_s(second, values))
      }
      v128.store(columns + x, v128.or(low, i16x8.shl(high, 8)))
    }
    for (let x: u32 = 0; x < 2 * length; x += 16) {
      let low = i16x8.splat(0)
      let high = low
      for (let at = columns + x, end = at + 2 * side; at < end; at += 2) {
        const both = v128.load(at)
        low = i16x8.add(low, v128.and(both, i16x8.splat(0xff)))
        high = i16x8.add(high, i16x8.shr_u(both, 8))
      }
      v128.store(counts + x, low)
      v128.store(counts + perLimit + x, high)
    }
  }
}

/** Writes (high − low) / total for `count` pairs of counts (u16), and for up to 3 more. */
export function writeShares(low: usize, high: usize, count: u32, total: f64, shares: usize): void {
  const totals = f64x2.splat(total)
  for (let at: u32 = 0; at < 2 * count; at += 8, shares += 32) {
    const gaps = i32x4.sub(v128.load16x4_u(high + at), v128.load16x4_u(low + at))
    const upper = i64x2.shuffle(gaps, gaps, 1, 1)
    v128.store(shares, f64x2.div(f64x2.convert_low_i32x4_s(gaps), totals))
    v128.store(shares, f64x2.div(f64x2.convert_low_i32x4_s(upper), totals), 16)
  }
}
