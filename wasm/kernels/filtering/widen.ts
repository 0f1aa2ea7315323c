// Each of these turns `count` values into f64, four at a time. They may lie at the very end of the
// target, since each is read before its place is written.

function storeFour(to: usize, integers: v128): void {
  v128.store(to, f64x2.convert_low_i32x4_s(integers))
  v128.store(to, f64x2.convert_low_i32x4_s(i64x2.shuffle(integers, integers, 1, 1)), 16)
}

export function widenInt16(from: usize, to: usize, count: u32): void {
  for (const end = to + 8 * count; to < end; from += 8, to += 32)
    inline.always(storeFour(to, v128.load16x4_s(from)))
}

export function widenUint16(from: usize, to: usize, count: u32): void {
  for (const end = to + 8 * count; to < end; from += 8, to += 32)
    inline.always(storeFour(to, v128.load16x4_u(from)))
}

export function widenFloat32(from: usize, to: usize, count: u32): void {
  for (const end = to + 8 * count; to < end; from += 16, to += 32) {
    const four = v128.load(from)
    v128.store(to, f64x2.promote_low_f32x4(four))
    v128.store(to, f64x2.promote_low_f32x4(i64x2.shuffle(four, four, 1, 1)), 16)
  }
}
