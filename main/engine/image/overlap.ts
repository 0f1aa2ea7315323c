import type { IndexMap } from './geometry'
import { halfUp } from './nearest'
import type { Vec3, Voxels } from './volume'

/** Where a voxel of one grid lies along an axis of another. */
export function place(
  { origin, steps }: IndexMap,
  axis: number,
  x: number,
  y: number,
  z: number,
): number {
  return origin[axis] + x * steps[0][axis] + y * steps[1][axis] + z * steps[2][axis]
}

function isInside(map: IndexMap, size: Vec3, x: number, y: number, z: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const position = place(map, axis, x, y, z) + halfUp
    if (!(position >= 0 && position < size[axis])) return false
  }
  return true
}

/**
 * Below this step per voxel along an axis, a row counts as parallel to the source's faces on that
 * axis.
 */
const minStep = 1e-6

/**
 * For each row of the target, the range of x (start, end) that is inside the source. The source is
 * convex, so each row has only one range.
 */
export function spansInside(map: IndexMap, target: Vec3, source: Vec3): Int32Array {
  const spans = new Int32Array(2 * target[1] * target[2])
  for (let z = 0, at = 0; z < target[2]; z++) {
    for (let y = 0; y < target[1]; y++) {
      // Each face of the source crosses the row at one point. The range is first made a voxel too
      // wide, and then narrowed with `isInside`, so that rounding cannot change it.
      let first = 0
      let end = target[0]
      for (let axis = 0; axis < 3; axis++) {
        const start = place(map, axis, 0, y, z) + halfUp
        const step = map.steps[0][axis]
        if (Math.abs(step) > minStep) {
          const atZero = -start / step
          const atEnd = (source[axis] - start) / step
          first = Math.max(first, Math.floor(Math.min(atZero, atEnd)))
          end = Math.min(end, Math.ceil(Math.max(atZero, atEnd)) + 1)
        } else if (start < -0.1 || start > source[axis] + 0.1) end = 0
      }
      if (end <= first) first = end = target[0]
      while (first < end && !isInside(map, source, first, y, z)) first++
      while (first < end && !isInside(map, source, end - 1, y, z)) end--
      spans[at++] = first
      spans[at++] = end
    }
  }
  return spans
}

/** Sets each row to one value outside its span. */
export function fillOutside(voxels: Voxels, spans: Int32Array, value: number): void {
  const width = (2 * voxels.length) / spans.length
  for (let at = 0, row = 0; at < spans.length; at += 2, row += width) {
    if (spans[at] > 0) voxels.fill(value, row, row + spans[at])
    if (spans[at + 1] < width) voxels.fill(value, row + spans[at + 1], row + width)
  }
}
