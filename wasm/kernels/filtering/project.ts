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
