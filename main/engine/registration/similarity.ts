import type { Volume } from '../image/volume'
import { Random } from '../statistics/random'
import { linearSampler } from './sample'
import { fromIndices, inverse, type Transform, translation } from './transform'
import { pointMover } from './warp'

const bins = 16

const binOf = (level: number): number => Math.min(bins - 1, (level * bins) | 0)

function entropy(counts: Float64Array, total: number): number {
  let sum = 0
  for (const count of counts) if (count > 0) sum -= count * Math.log(count / total)
  return sum / total
}

/**
 * The mutual information of two working copies under any transform, from a fixed scatter of points.
 * It is weighted by their overlap, since a sliver of two images can agree by chance.
 */
export function similarity(
  fixed: Volume,
  moving: Volume,
  samples: number,
): (transform: Transform) => number {
  const random = new Random('similarity')
  const indices = Float64Array.from(
    { length: 3 * samples },
    (_, at) => random.uniform() * (fixed.grid.size[at % 3] - 1),
  )
  const sampleFixed = linearSampler(fixed)
  const sampleMoving = linearSampler(moving)
  const fixedBins = Uint8Array.from({ length: samples }, (_, n) =>
    binOf(sampleFixed(indices[3 * n], indices[3 * n + 1], indices[3 * n + 2])),
  )
  return (transform) => {
    const points = indices.slice()
    pointMover([fromIndices(fixed.grid), ...transform, inverse(fromIndices(moving.grid))])(points)
    const joint = new Float64Array(bins * bins)
    const rows = new Float64Array(bins)
    const columns = new Float64Array(bins)
    let total = 0
    for (let n = 0; n < samples; n++) {
      const level = sampleMoving(points[3 * n], points[3 * n + 1], points[3 * n + 2])
      if (Number.isNaN(level)) continue
      const column = binOf(level)
      joint[bins * fixedBins[n] + column]++
      rows[fixedBins[n]]++
      columns[column]++
      total++
    }
    if (total < samples / 50) return 0
    const information = entropy(rows, total) + entropy(columns, total) - entropy(joint, total)
    return information * Math.sqrt(total / samples)
  }
}

export const probeShiftMm = 5

/**
 * The share of the mutual information that is lost when the images are pushed a little apart, in
 * the direction where least is lost. Unlike the information itself, it can be compared between
 * sequences: near 0 or below, the transform is not at a clear optimum.
 */
export function sharpness(fixed: Volume, moving: Volume, transform: Transform): number {
  const measure = similarity(fixed, moving, 30_000)
  const peak = measure(transform)
  const pushed = [0, 1, 2].flatMap((axis) =>
    [-probeShiftMm, probeShiftMm].map((mm) => {
      const push = translation([axis === 0 ? mm : 0, axis === 1 ? mm : 0, axis === 2 ? mm : 0])
      return measure([push, ...transform])
    }),
  )
  return peak > 0 ? 1 - Math.max(...pushed) / peak : 0
}
