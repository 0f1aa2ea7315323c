import { vec3, type Volume, voxelCount } from '../image/volume'
import { indices, mean, variance } from '../statistics/descriptive'
import { Random } from '../statistics/random'
import { sampleLinear } from './sample'
import { fromIndices, inverse, type Linear, linearPart, movePoints } from './transform'
import { airLevel } from './working-copy'

/** How the fixed image is divided into blocks, and how many of them are compared at most. */
export interface Blocks {
  readonly sideMm: number
  readonly count: number
}

const pointsPerBlock = 16

/** A block of a working copy that varies less than this is flat, and correlates with nothing. */
const flatVariance = 1e-4

/** Unrelated blocks of two heads have about this squared correlation, because both are smooth. */
const chanceLevel = 0.1

/** The voxel indices of random points in the blocks that show tissue, one block after another. */
function pointsInBlocks(image: Volume, { sideMm, count }: Blocks): Float64Array {
  const { size, spacingMm } = image.grid
  const cells = vec3((axis) =>
    Math.max(1, Math.round(((size[axis] - 1) * spacingMm[axis]) / sideMm)),
  )
  const random = new Random('blocks')
  const order = random.shuffle(indices(voxelCount({ size: cells })))
  const points = new Float64Array(3 * pointsPerBlock * count)
  const block = new Float64Array(3 * pointsPerBlock)
  const levels = new Float64Array(pointsPerBlock)
  let end = 0
  for (let n = 0; n < order.length && end < points.length; n++) {
    const row = Math.floor(order[n] / cells[0])
    const cell = [order[n] % cells[0], row % cells[1], Math.floor(row / cells[1])]
    for (let at = 0; at < block.length; at++) {
      const axis = at % 3
      block[at] = ((cell[axis] + random.uniform()) * (size[axis] - 1)) / cells[axis]
    }
    sampleLinear(image, block, levels)
    if (mean(levels) < airLevel / 2 || variance(levels) < flatVariance) continue
    points.set(block, end)
    end += block.length
  }
  return points.slice(0, end)
}

/** Compares levels block by block. A moving level is NaN where its point is outside the image. */
function scoreOf(fixed: Float64Array, moving: Float64Array): number {
  let [excess, weight] = [0, 0]
  for (let first = 0; first < fixed.length; first += pointsPerBlock) {
    let n = 0
    let sumX = 0
    let sumY = 0
    let sumXX = 0
    let sumYY = 0
    let sumXY = 0
    for (let at = first; at < first + pointsPerBlock; at++) {
      const x = fixed[at]
      const y = moving[at]
      if (Number.isNaN(y)) continue
      n++
      sumX += x
      sumY += y
      sumXX += x * x
      sumYY += y * y
      sumXY += x * y
    }
    if (n < 4) continue
    const spreadX = sumXX - (sumX * sumX) / n + n * flatVariance
    const spreadY = sumYY - (sumY * sumY) / n + n * flatVariance
    const squared = (sumXY - (sumX * sumY) / n) ** 2 / (spreadX * spreadY)
    // The adjusted R², weighted by its degrees of freedom, so that a cut block gains nothing.
    excess += (n - 1) * squared - 1 - (n - 2) * chanceLevel
    weight += n - 2
  }
  return weight > 0 ? excess / Math.sqrt(weight * fixed.length) : 0
}

/**
 * How well two working copies agree under a transform: the mean squared correlation within small
 * blocks, less what chance gives, times the square root of the share of the blocks that overlap.
 *
 * Mutual information mostly matches the outline and the broad shading, which a slab keeps as it
 * slides round the head. This measure matches the edges within the slab, whichever side is brighter.
 */
export function localCorrelation(
  fixed: Volume,
  moving: Volume,
  blocks: Blocks,
): (move: Linear) => number {
  const points = pointsInBlocks(fixed, blocks)
  const fixedLevels = sampleLinear(fixed, points)
  const [moved, movingLevels] = [points.slice(), fixedLevels.slice()]
  const [toWorld, toMoving] = [fromIndices(fixed.grid), inverse(fromIndices(moving.grid))]
  return (move) => {
    moved.set(points)
    movePoints(linearPart([toWorld, move, toMoving]), moved)
    return scoreOf(fixedLevels, sampleLinear(moving, moved, movingLevels))
  }
}
