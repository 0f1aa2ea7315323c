// Marching cubes with no triangles. main/engine/features/shape/surface.ts is the only caller.
// Imports its memory: the cases, and from 16 kB on the arrays that the caller lays out.

/** Four float64 a case: how many cubes have it, and the sums of their x, y and z. */
export const cases: usize = 64
const lanes: usize = 16
const ignored: usize = 32

/** Widens a line's first and last vertex, two u16, to one that lies beyond those before. */
function markEnd(line: usize, position: u32, isVertex: u32): void {
  const at = select<usize>(line, ignored, isVertex)
  const first = u32(load<u16>(at))
  store<u32>(at, (position << 16) | select<u32>(first, position, first))
}

function corners(at: usize, offset: usize, bit: i8): v128 {
  const pair = v128.and(v128.load(at + offset, 1), i8x16.splat(bit << 4))
  return v128.or(v128.and(v128.load(at + offset), i8x16.splat(bit)), pair)
}

/** Sets the voxels of runs to 255, in a lattice with an empty layer all round. */
export function paint(runs: usize, runCount: u32, lattice: usize, row: u32, slice: u32): void {
  for (const end = runs + 16 * runCount; runs < end; runs += 16) {
    let at = lattice + load<u32>(runs) + row * load<u32>(runs, 4) + slice * load<u32>(runs, 8)
    at += 1 + row + slice
    const last = at + load<u32>(runs, 12)
    for (; at < last; at += 16) v128.store(at, i8x16.splat(-1))
    // Runs come in raster order, so nothing beyond this one has been painted yet.
    v128.store(last, i8x16.splat(0))
  }
}

/**
 * Counts the cubes of each case, and notes the first and last vertex of each line along x, in a
 * table by z and y, and of each line along z, in a table by y and x. All are in half voxels.
 * A case has bit dy + 2 dz + 4 dx set where that corner is inside.
 */
export function march(
  lattice: usize,
  width: u32,
  height: u32,
  depth: u32,
  endsAlongX: usize,
  endsAlongZ: usize,
): void {
  const row = width + 2
  const slice = row * (height + 2)
  const linesInY = 8 * (height + 1)
  const linesInX = 8 * (width + 1)
  for (let z: u32 = 0; z <= depth; z++) {
    for (let y: u32 = 0; y <= height; y++) {
      const alongX = endsAlongX + 2 * z * linesInY + 8 * y
      const place = f64x2(y, z)
      for (let left: u32 = 0; left <= width; left += 16) {
        const at = lattice + left + y * row + z * slice
        const found = v128.or(
          v128.or(inline.always(corners(at, 0, 1)), inline.always(corners(at, row, 2))),
          v128.or(inline.always(corners(at, slice, 4)), inline.always(corners(at, row + slice, 8))),
        )
        // Cases 0 and 255 become 1 and 0.
        let mixed = i8x16.bitmask(i8x16.gt_u(i8x16.add(found, i8x16.splat(1)), i8x16.splat(1)))
        mixed &= (2 << min<u32>(width - left, 15)) - 1
        v128.store(lanes, found)
        for (; mixed; mixed &= mixed - 1) {
          const x = left + ctz(mixed)
          const cubeCase = u32(load<u8>(lanes + ctz(mixed)))
          const sums = cases + 32 * cubeCase
          v128.store(sums, f64x2.add(v128.load(sums), f64x2(1, i32(x))))
          v128.store(sums, f64x2.add(v128.load(sums, 16), place), 16)
          // Each cube reports the three edges at its first corner.
          const crossed = cubeCase ^ -(cubeCase & 1)
          const alongZ = endsAlongZ + 2 * y * linesInX + 8 * x
          inline.always(markEnd(alongX, 2 * x + 1, crossed & 16))
          inline.always(markEnd(alongZ + 4, 2 * z, crossed & 16))
          inline.always(markEnd(alongX + 4, 2 * x, crossed & 2))
          inline.always(markEnd(alongZ + linesInX, 2 * z, crossed & 2))
          inline.always(markEnd(alongX + linesInY, 2 * x, crossed & 4))
          inline.always(markEnd(alongZ, 2 * z + 1, crossed & 4))
        }
      }
    }
  }
}

/**
 * The width of a circle around a plane's vertices, centred on their bounding box. `ends` holds the
 * first and last of each of its lines, `stride` bytes apart. Each spacing is that of whole voxels.
 */
export function boundMm(ends: usize, stride: u32, lines: i32, acrossMm: f64, alongMm: f64): f64 {
  let top = 0
  let bottom = lines - 1
  while (top < lines && load<u32>(ends + top * stride) === 0) top++
  while (bottom > top && load<u32>(ends + bottom * stride) === 0) bottom--
  let left = 0xffff
  let right = 0
  for (let line = top; line <= bottom; line++) {
    left = min(left, (i32(load<u16>(ends + line * stride)) - 1) & 0xffff)
    right = max(right, i32(load<u16>(ends + line * stride, 2)))
  }
  const middle = left + 1 + right
  // Positive doubles are ordered as their bits are, and integers compare without a branch.
  let greatest: u64 = 0
  for (let line = top; line <= bottom; line++) {
    const first = i32(load<u16>(ends + line * stride))
    const last = i32(load<u16>(ends + line * stride, 2))
    const across = f64(2 * line - top - bottom) * acrossMm
    const along = f64(max(middle - 2 * first, 2 * last - middle)) * alongMm
    greatest = max(
      greatest,
      select<u64>(reinterpret<u64>(across * across + along * along), 0, first),
    )
  }
  return sqrt(reinterpret<f64>(greatest)) / 2
}
