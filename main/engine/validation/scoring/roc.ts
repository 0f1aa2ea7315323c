import { countUpTo, mean, type Numbers, placesOf, sum } from '../../statistics/descriptive'
import { type Block, pool } from '../splitting/samples'

/** How one prediction ranks among those of the other class, within its block. */
export interface Placement {
  readonly sample: number
  readonly positive: boolean
  readonly opponents: number
  /**
   * How many samples of the other class it is ranked correctly against, and how many it ties with.
   */
  readonly right: number
  readonly tied: number
}

export function placementsOf(
  blocks: readonly Block[],
  column: number,
  positives: Numbers,
): Placement[] {
  return blocks.flatMap(({ samples, predictions }) => {
    const sideOf = (side: number, sign: number): Float64Array =>
      Float64Array.from(
        predictions.filter((_, i) => positives[samples[i]] === side),
        (prediction) => sign * prediction[column],
      ).sort()
    const sides = [0, 1].map((side) => ({ rising: sideOf(side, 1), falling: sideOf(side, -1) }))
    return samples.map((sample, i) => {
      const positive = positives[sample] === 1
      const { rising, falling } = sides[positive ? 0 : 1]
      const above = rising.length - countUpTo(rising, predictions[i][column])
      const below = rising.length - countUpTo(falling, -predictions[i][column])
      const opponents = rising.length
      return {
        sample,
        positive,
        opponents,
        right: positive ? below : above,
        tied: opponents - above - below,
      }
    })
  })
}

/**
 * A block's ROC curve has one step for each negative sample, so the mean curve of smaller blocks is
 * too coarse.
 */
const fewestForACurve = 50

/**
 * Pools small folds for the ROC curve, but only folds with the same class counts. A fold that holds
 * out more of a class trains on less of it, so pooling unlike folds would lower the curve.
 */
export function blocksToDraw(blocks: readonly Block[], labels: Numbers): readonly Block[] {
  if (mean(blocks.map(({ samples }) => samples.length)) >= fewestForACurve) return blocks
  const contents = blocks.map(({ samples }) =>
    samples
      .map((sample) => labels[sample])
      .sort()
      .join(),
  )
  return [...placesOf(contents).values()].map((alike) => pool(alike.map((n) => blocks[n])))
}

/** The blocks' ROC curves averaged vertically, by their numbers of pairs, so its area is the AUC. */
export function rocCurve(placements: readonly Placement[]): [number, number][] {
  const positives = placements.filter(({ positive, opponents }) => positive && opponents > 0)
  const pairs = sum(positives.map(({ opponents }) => opponents))
  if (pairs === 0) return []
  const corners = new Map([0, 1].map((x) => [x, { jump: 0, bend: 0 }]))
  const change = (x: number, jump: number, bend: number): void => {
    const before = corners.get(x) ?? { jump: 0, bend: 0 }
    corners.set(x, { jump: before.jump + jump, bend: before.bend + bend })
  }
  for (const { opponents, right, tied } of positives) {
    const [start, end] = [opponents - right - tied, opponents - right].map((n) => n / opponents)
    if (tied === 0) change(start, opponents / pairs, 0)
    else {
      change(start, 0, opponents / pairs / (end - start))
      change(end, 0, -opponents / pairs / (end - start))
    }
  }
  const curve: [number, number][] = []
  let [x, y, slope] = [0, 0, 0]
  for (const [next, { jump, bend }] of [...corners].sort(([a], [b]) => a - b)) {
    y += slope * (next - x)
    x = next
    curve.push([x, Math.min(y, 1)])
    if (jump > 0) curve.push([x, Math.min((y += jump), 1)])
    slope += bend
  }
  curve[curve.length - 1] = [1, 1]
  return curve
}
