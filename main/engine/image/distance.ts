import { aroundAxis } from './block'
import { RunFinder } from './runs'
import type { Mask, Volume } from './volume'

/**
 * Each voxel's exact Euclidean distance in mm to the mask: 0 inside it, and Infinity if the mask is
 * empty. With `sliceAxis`, each slice along that axis is processed separately.
 */
export function distanceTo(mask: Mask, sliceAxis?: number): Volume<Float64Array> {
  return distances(mask, true, sliceAxis)
}

/**
 * Each voxel's distance in mm to the nearest voxel outside the mask: 0 outside it. The image's edge
 * is not an outline, so a mask that fills its grid is infinitely deep.
 */
export function depthIn(mask: Mask, sliceAxis?: number): Volume<Float64Array> {
  return distances(mask, false, sliceAxis)
}

function distances(
  { grid, voxels: mask }: Mask,
  toInside: boolean,
  sliceAxis?: number,
): Volume<Float64Array> {
  const voxels = new Float64Array(mask.length)
  const [width] = grid.size
  const finder = new RunFinder(mask)
  for (let row = 0; row < mask.length; row += width) {
    for (let at = row, end = row + width; at < end;) {
      const first = toInside ? finder.nextOutside(at, end) : finder.nextInside(at, end)
      at = toInside ? finder.nextInside(first, end) : finder.nextOutside(first, end)
      const before = first > row && sliceAxis !== 0 ? first - 1 : -Infinity
      const after = at < end && sliceAxis !== 0 ? at : Infinity
      squaresAlongRun(voxels, first, at, before, after, grid.spacingMm[0] ** 2)
    }
  }
  for (let axis = 1; axis < 3; axis++) {
    if (axis === sliceAxis || grid.size[axis] === 1) continue
    lowerEnvelopes(voxels, aroundAxis(grid.size, axis), grid.spacingMm[axis] ** 2)
  }
  for (let at = 0; at < voxels.length; at++) voxels[at] = Math.sqrt(voxels[at])
  return { grid, voxels }
}

/** Along x, the nearest voxel is the one just before a run or the one just after it. */
function squaresAlongRun(
  squares: Float64Array,
  first: number,
  end: number,
  before: number,
  after: number,
  stepSquared: number,
): void {
  for (let at = first; at < end; at++) {
    const offset = at - before < after - at ? at - before : after - at
    squares[at] = stepSquared * offset * offset
  }
}

/** Felzenszwalb and Huttenlocher's lower envelope of parabolas, over each line of squared distances. */
function lowerEnvelopes(
  squares: Float64Array,
  { inner, length, outer }: ReturnType<typeof aroundAxis>,
  stepSquared: number,
): void {
  const apex = new Int32Array(length)
  const height = new Float64Array(length)
  const from = new Float64Array(length)
  for (let o = 0; o < outer; o++) {
    for (let first = o * inner * length, end = first + inner; first < end; first++) {
      let top = -1
      let sum = 0
      for (let n = 0; n < length; n++) {
        const value = squares[first + n * inner]
        sum += value
        if (value === Infinity) continue
        let crossing = -Infinity
        for (; top >= 0; top--) {
          const p = apex[top]
          crossing = ((value - height[top]) / (stepSquared * (n - p)) + n + p) / 2
          if (crossing > from[top]) break
        }
        apex[++top] = n
        height[top] = value
        from[top] = crossing
      }
      if (top < 0 || sum === 0) continue
      for (let n = length - 1; n >= 0; n--) {
        while (from[top] > n) top--
        const offset = n - apex[top]
        squares[first + n * inner] = height[top] + stepSquared * offset * offset
      }
    }
  }
}
