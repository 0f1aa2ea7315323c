import { indexOf } from '../../editing/slices'
import { boundingBox, crop, growBox } from '../../image/box'
import { components, largestComponent } from '../../image/components'
import { depthIn } from '../../image/distance'
import { type Grid, type Mask, vec3, type Volume } from '../../image/volume'
import { argMax } from '../../statistics/descriptive'

/** A connected piece of a mask that is wrong in one way. */
export interface MaskError {
  /** True for tumour that the mask missed, and false for tissue that it wrongly includes. */
  readonly isMissed: boolean
  readonly size: number
  readonly mask: () => Mask
}

/** The largest first. Both arrays hold 0 and 1. */
export function errorsOf(grid: Grid, found: Uint8Array, truth: Uint8Array): MaskError[] {
  return [true, false]
    .flatMap((isMissed) => {
      const [inside, outside] = isMissed ? [truth, found] : [found, truth]
      const voxels = new Uint8Array(inside.length)
      for (let at = 0; at < voxels.length; at++) voxels[at] = inside[at] & ~outside[at]
      const { labels, sizes } = components({ grid, voxels }, 'faces')
      return sizes.map((size, n) => {
        const mask = (): Mask => {
          const piece = new Uint8Array(labels.length)
          for (let at = 0; at < piece.length; at++) if (labels[at] === n + 1) piece[at] = 1
          return { grid, voxels: piece }
        }
        return { isMissed, size, mask }
      })
    })
    .sort((a, b) => b.size - a.size)
}

/**
 * The shortest path in a slice's mask from one pixel to the furthest one, kept as far from the edge
 * as possible.
 */
function pathFrom(start: number, { grid, voxels: depths }: Volume): number[] {
  const [a, b] = [1, grid.size[0], grid.size[0] * grid.size[1]].filter((_, n) => grid.size[n] > 1)
  const around = (at: number): number[] =>
    [a, -a, b, -b, a + b, a - b, b - a, -a - b].map((step) => at + step)
  const stepsTo = new Map([[start, 0]])
  for (const [at, steps] of stepsTo) {
    for (const next of around(at))
      if (depths[next] > 0 && !stepsTo.has(next)) stepsTo.set(next, steps + 1)
  }
  const [[last, length]] = [...stepsTo].slice(-1)
  const path = [last]
  for (let steps = length - 1; steps >= 0; steps--) {
    const before = around(path[path.length - 1]).filter((at) => stepsTo.get(at) === steps)
    path.push(before[argMax(before.map((at) => depths[at]))])
  }
  return path
}

/**
 * The line that a reader might draw in an error: one voxel wide, along the length of its largest
 * cross-section in the slices of one axis, and at most `longestMm` long.
 */
export function strokeIn(error: Mask, sliceAxis: number, longestMm: number): Int32Array {
  const { grid } = error
  const tight = boundingBox(error)
  if (!tight) return new Int32Array()
  const box = growBox(tight, [1, 1, 1], grid)
  const sliceBox = (n: number): typeof box => ({
    start: vec3((axis) => box.start[axis] + (axis === sliceAxis ? n : 0)),
    size: vec3((axis) => (axis === sliceAxis ? 1 : box.size[axis])),
  })
  const sections = Array.from({ length: box.size[sliceAxis] }, (_, n) =>
    largestComponent(crop(error, sliceBox(n))),
  )
  const chosen = argMax(sections.map(({ voxels }) => voxels.reduce((sum, value) => sum + value, 0)))
  const depths = depthIn(sections[chosen])
  const path = pathFrom(pathFrom(argMax(depths.voxels), depths)[0], depths)
  const excess = Math.max(0, path.length - Math.ceil(longestMm / grid.spacingMm[0]))
  const { start } = sliceBox(chosen)
  return Int32Array.from(
    path.slice(Math.floor(excess / 2), path.length - Math.ceil(excess / 2)),
    (at) => {
      const [x, y, z] = indexOf(depths.grid, at)
      return start[0] + x + grid.size[0] * (start[1] + y + grid.size[1] * (start[2] + z))
    },
  )
}
