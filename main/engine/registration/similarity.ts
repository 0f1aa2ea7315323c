import type { Volume } from '../image/volume'
import { Random } from '../statistics/random'
import { sampleLinear } from './sample'
import { fromIndices, inverse, type Transform, translation } from './transform'
import { pointMover } from './warp'

const bins = 16

const binOf = (level: number): number => Math.min(bins - 1, (level * bins) | 0)

function entropy(counts: Float64Array, total: number): number {
  let sum = 0
  for (const count of counts) if (count > 0) sum -= count * Math.log(count / total)
  return sum / total
}

function weightedInformation(fixedBins: Uint8Array, levels: Float64Array): number {
  const joint = new Float64Array(bins * bins)
  for (let n = 0; n < levels.length; n++) {
    if (!Number.isNaN(levels[n])) joint[bins * fixedBins[n] + binOf(levels[n])]++
  }
  const rows = new Float64Array(bins)
  const columns = new Float64Array(bins)
  let total = 0
  for (let cell = 0; cell < joint.length; cell++) {
    rows[Math.floor(cell / bins)] += joint[cell]
    columns[cell % bins] += joint[cell]
    total += joint[cell]
  }
  if (total < levels.length / 50) return 0
  const information = entropy(rows, total) + entropy(columns, total) - entropy(joint, total)
  return information * Math.sqrt(total / levels.length)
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
  const fixedBins = new Uint8Array(sampleLinear(fixed, indices).map(binOf))
  const points = new Float64Array(indices.length)
  const levels = new Float64Array(samples)
  const [toWorld, toMoving] = [fromIndices(fixed.grid), inverse(fromIndices(moving.grid))]
  return (transform) => {
    points.set(indices)
    pointMover([toWorld, ...transform, toMoving])(points)
    return weightedInformation(fixedBins, sampleLinear(moving, points, levels))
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
