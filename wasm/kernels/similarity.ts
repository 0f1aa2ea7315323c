// The joint histogram of two images under a linear transform. Imports its memory.
// It takes the same steps in float64 as `movePoints` and `sampleLinear` in engine/registration, on
// two points at a time, so it gives the same counts. Addresses are in bytes.

const bins = 16

/** One row of the transform, applied to two points. */
function moved(row: usize, offset: usize, x: v128, y: v128, z: v128): v128 {
  const sum = f64x2.add(
    f64x2.mul(v128.load64_splat(row), x),
    f64x2.mul(v128.load64_splat(row, 8), y),
  )
  return f64x2.add(
    f64x2.add(sum, f64x2.mul(v128.load64_splat(row, 16), z)),
    v128.load64_splat(offset),
  )
}

function between(low: v128, high: v128, share: v128): v128 {
  return f64x2.add(low, f64x2.mul(share, f64x2.sub(high, low)))
}

/** For each of two points, the value between a voxel and the next along x. */
function alongRow(first: usize, second: usize, share: v128): v128 {
  const a = v128.load64_zero(first)
  const b = v128.load64_zero(second)
  const both = v128.shuffle<f32>(a, b, 0, 4, 1, 5)
  const high = f64x2.promote_low_f32x4(v128.shuffle<f64>(both, both, 1, 1))
  return inline.always(between(f64x2.promote_low_f32x4(both), high, share))
}

/**
 * Adds points to `counts`, an i32 for each pair of bins.
 *
 * - `transform` is a matrix by rows and then an offset, into the voxel indices of `image`.
 * - `image` is float32, with its last voxel repeated once along each axis. `row` and `slice` are its strides.
 * - `layout` is five float64: the index of the image's far face along each axis, and the strides again.
 * - `points` are in pairs: both x, both y and both z. `fixedBins` has a byte for each point.
 */
export function countPairs(
  transform: usize,
  layout: usize,
  image: usize,
  row: usize,
  slice: usize,
  points: usize,
  fixedBins: usize,
  count: i32,
  counts: usize,
): void {
  const zero = f64x2.splat(0)
  const start = f64x2.splat(-0.5)
  const endX = v128.load64_splat(layout)
  const endY = v128.load64_splat(layout, 8)
  const endZ = v128.load64_splat(layout, 16)
  // Adding 2^52 to a whole number leaves that number in the low bits of the sum.
  const lift = f64x2.splat(4503599627370496)
  for (const end = fixedBins + <usize>count; fixedBins < end; fixedBins += 2, points += 48) {
    const a = v128.load(points)
    const b = v128.load(points, 16)
    const c = v128.load(points, 32)
    let x = inline.always(moved(transform, transform + 72, a, b, c))
    let y = inline.always(moved(transform + 24, transform + 80, a, b, c))
    let z = inline.always(moved(transform + 48, transform + 88, a, b, c))
    const inside = v128.and(
      v128.and(v128.and(f64x2.ge(x, start), f64x2.lt(x, endX)), f64x2.ge(y, start)),
      v128.and(v128.and(f64x2.lt(y, endY), f64x2.ge(z, start)), f64x2.lt(z, endZ)),
    )
    if (!v128.any_true(inside)) continue
    // A point that is outside reads the first voxel, and is not counted.
    x = f64x2.pmax(v128.and(x, inside), zero)
    y = f64x2.pmax(v128.and(y, inside), zero)
    z = f64x2.pmax(v128.and(z, inside), zero)
    const i = f64x2.floor(x)
    const j = f64x2.floor(y)
    const k = f64x2.floor(z)
    const offsets = f64x2.add(
      f64x2.add(f64x2.mul(i, f64x2.splat(4)), f64x2.mul(j, v128.load64_splat(layout, 24))),
      f64x2.add(f64x2.mul(k, v128.load64_splat(layout, 32)), lift),
    )
    const first = image + <usize>i32x4.extract_lane(offsets, 0)
    const second = image + <usize>i32x4.extract_lane(offsets, 2)
    const u = f64x2.sub(x, i)
    const v = f64x2.sub(y, j)
    const p = inline.always(alongRow(first, second, u))
    const q = inline.always(alongRow(first + row, second + row, u))
    const r = inline.always(alongRow(first + slice, second + slice, u))
    const s = inline.always(alongRow(first + slice + row, second + slice + row, u))
    const low = inline.always(between(p, q, v))
    const levels = inline.always(between(low, inline.always(between(r, s, v)), f64x2.sub(z, k)))

    const counted = v128.and(inside, f64x2.eq(levels, levels))
    const scaled = f64x2.pmax(v128.and(f64x2.mul(levels, f64x2.splat(bins)), counted), zero)
    const bin = f64x2.add(f64x2.floor(f64x2.pmin(scaled, f64x2.splat(bins - 1))), lift)
    const one = counts + 4 * (bins * <i32>load<u8>(fixedBins) + i32x4.extract_lane(bin, 0))
    store<i32>(one, load<i32>(one) - i32x4.extract_lane(counted, 0))
    const two = counts + 4 * (bins * <i32>load<u8>(fixedBins, 1) + i32x4.extract_lane(bin, 2))
    store<i32>(two, load<i32>(two) - i32x4.extract_lane(counted, 2))
  }
}
