/**
 * Each output is a weighted sum of the inputs at fixed offsets from it. A tap is 32 bytes: its weight
 * twice, then its offset. Up to 11 values more than `length` are written.
 */
export function convolveRow(
  row: usize,
  target: usize,
  length: u32,
  taps: usize,
  tapCount: u32,
): void {
  const tapsEnd = taps + 32 * tapCount
  const rowBytes = (<usize>length) << 3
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

/** Convolves a list of rows, in ascending order. Each is three u32: its two offsets, and its length. */
export function convolveRows(
  source: usize,
  target: usize,
  rows: usize,
  rowCount: u32,
  taps: usize,
  tapCount: u32,
): void {
  for (const end = rows + 12 * rowCount; rows < end; rows += 12) {
    const from = source + 8 * load<u32>(rows)
    const to = target + 8 * load<u32>(rows, 4)
    inline.always(convolveRow(from, to, load<u32>(rows, 8), taps, tapCount))
  }
}
