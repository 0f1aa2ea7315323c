import { type Boundary, foldIndex } from './boundary'
import type { Box } from './box'
import { type Vec3, vec3, type Volume, voxelCount } from './volume'

/** A box with a margin on each side. Unlike `growBox`, it may reach past the image. */
export function padBox({ start, size }: Box, margin: Vec3): Box {
  return {
    start: vec3((axis) => start[axis] - margin[axis]),
    size: vec3((axis) => size[axis] + 2 * margin[axis]),
  }
}

/** Maps `count` consecutive indices from `start` into the image, by the boundary rule. */
export function foldRun(
  start: number,
  count: number,
  length: number,
  boundary: Boundary,
): Int32Array {
  const indices = new Int32Array(count)
  for (let n = 0; n < count; n++) indices[n] = foldIndex(start + n, length, boundary)
  return indices
}

/**
 * The first span of `xs` in which the indices increase by one. That span can be copied as a block.
 */
function consecutive(xs: Int32Array): { first: number; end: number } {
  let first = 0
  while (first < xs.length - 1 && (xs[first] < 0 || xs[first + 1] !== xs[first] + 1)) first++
  let end = xs[first] < 0 ? first : first + 1
  while (end < xs.length && end > first && xs[end] === xs[end - 1] + 1) end++
  return { first, end }
}

/** The voxels at every combination of an x, a y and a z index. An index of -1 gives zero. */
export function gather(
  { grid, voxels }: Volume,
  runs: readonly Int32Array[],
  target: Float64Array = new Float64Array(runs[0].length * runs[1].length * runs[2].length),
): Float64Array {
  const xs = runs[0]
  const ys = runs[1]
  const zs = runs[2]
  const width = xs.length
  const { first, end } = consecutive(xs)
  for (let n = 0, at = 0; n < ys.length * zs.length; n++, at += width) {
    const y = ys[n % ys.length]
    const z = zs[(n / ys.length) | 0]
    if (y < 0 || z < 0) {
      target.fill(0, at, at + width)
      continue
    }
    const row = grid.size[0] * (y + grid.size[1] * z)
    for (let x = 0; x < first; x++) target[at + x] = xs[x] < 0 ? 0 : voxels[row + xs[x]]
    if (end > first)
      target.set(voxels.subarray(row + xs[first], row + xs[first] + end - first), at + first)
    for (let x = end; x < width; x++) target[at + x] = xs[x] < 0 ? 0 : voxels[row + xs[x]]
  }
  return target
}

/** A box of an image as float64, continued past the image's edges. */
export function readBlock(
  image: Volume,
  box: Box,
  boundary: Boundary,
  target: Float64Array = new Float64Array(voxelCount(box)),
): Float64Array {
  if (box.size.every((count, axis) => box.start[axis] === 0 && count === image.grid.size[axis])) {
    target.set(image.voxels)
    return target
  }
  const runs = box.size.map((count, axis) =>
    foldRun(box.start[axis], count, image.grid.size[axis], boundary),
  )
  return gather(image, runs, target)
}

/** An array's length before, along and after an axis: element (i, n, o) is at i + inner * (n + length * o). */
export function aroundAxis(
  size: Vec3,
  axis: number,
): { inner: number; length: number; outer: number } {
  const inner = axis === 0 ? 1 : axis === 1 ? size[0] : size[0] * size[1]
  return { inner, length: size[axis], outer: voxelCount({ size }) / (inner * size[axis]) }
}
