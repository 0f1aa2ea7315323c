import type { Volume } from '../image/volume'
import { Random } from '../statistics/random'
import { bins, JointHistogram } from './joint-histogram'
import { sampleLinear } from './sample'
import { fromIndices, inverse, linearPart, type Transform, translation } from './transform'
import { isLinear, pointMover } from './warp'

function entropy(counts: Int32Array, total: number): number {
  let sum = 0
  for (const count of counts) if (count > 0) sum -= count * Math.log(count / total)
  return sum / total
}

function weightedInformation(joint: Int32Array, samples: number): number {
  const rows = new Int32Array(bins)
  const columns = new Int32Array(bins)
  let total = 0
  for (let cell = 0; cell < joint.length; cell++) {
    rows[Math.floor(cell / bins)] += joint[cell]
    columns[cell % bins] += joint[cell]
    total += joint[cell]
  }
  if (total < samples / 50) return 0
  const information = entropy(rows, total) + entropy(columns, total) - entropy(joint, total)
  return information * Math.sqrt(total / samples)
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
  const indices = new Float64Array(3 * samples)
  for (let at = 0; at < indices.length; at++) {
    indices[at] = random.uniform() * (fixed.grid.size[at % 3] - 1)
  }
  const histogram = new JointHistogram(sampleLinear(fixed, indices), moving)
  histogram.setPoints(indices)
  const [toWorld, toMoving] = [fromIndices(fixed.grid), inverse(fromIndices(moving.grid))]
  return (transform) => {
    const steps = [toWorld, ...transform, toMoving]
    if (isLinear(steps)) return weightedInformation(histogram.count(linearPart(steps)), samples)
    const points = indices.slice()
    pointMover(steps)(points)
    histogram.setPoints(points)
    const value = weightedInformation(histogram.count(translation([0, 0, 0])), samples)
    histogram.setPoints(indices)
    return value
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
