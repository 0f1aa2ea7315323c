import type { Random } from '../../statistics/random'
import type { Residuals } from '../elastic-net/losses'
import { LEAF, type Tree } from '../models/trees'
import { range } from '../vectors'

const MAX_DEPTH = 4
const MIN_LEAF = 5
/** The chance that a row takes part in a tree. */
const SUBSAMPLE = 0.8
/** Added to a node's curvature, so that a leaf of rows that were all but certain stays finite. */
const LEAF_RIDGE = 0.5

export interface ExtraTrees {
  readonly trees: Tree[]
  /** By column: the summed gain of its splits. */
  readonly gains: Float64Array
}

/** Three decimals are enough for a random cut or a leaf's log odds, and keep the model file small. */
const rounded = (value: number): number => Math.round(1000 * value) / 1000 + 0

/**
 * Shallow extremely randomised trees (Geurts et al., 2006) of a model's residuals. Each node tries one
 * random cut in each of √columns random columns, and holds the Newton step for its rows' scores. So
 * the same trees serve two classes, several classes and survival.
 */
export function growExtraTrees(
  columns: readonly Float64Array[],
  { residuals, curvatures }: Residuals,
  trainingRows: Int32Array,
  treeCount: number,
  random: Random,
): ExtraTrees {
  const outputs = residuals.length
  const tries = Math.ceil(Math.sqrt(columns.length))
  const gains = new Float64Array(columns.length)
  const rows = new Int32Array(trainingRows.length)
  const [residualSums, curvatureSums] = [new Float64Array(outputs), new Float64Array(outputs)]

  function gainOf(values: Float64Array, threshold: number, start: number, end: number): number {
    let gain = 0
    for (let k = 0; k < outputs; k++) {
      const residual = residuals[k]
      const curvature = curvatures[k]
      let count = 0
      let left = 0
      let leftCurvature = 0
      for (let i = start; i < end; i++) {
        const row = rows[i]
        const isLeft = +(values[row] <= threshold)
        count += isLeft
        left += isLeft * residual[row]
        leftCurvature += isLeft * curvature[row]
      }
      if (count < MIN_LEAF || end - start - count < MIN_LEAF) return 0
      const whole = residualSums[k]
      const right = whole - left
      gain +=
        (left * left) / (leftCurvature + LEAF_RIDGE) +
        (right * right) / (curvatureSums[k] - leftCurvature + LEAF_RIDGE) -
        (whole * whole) / (curvatureSums[k] + LEAF_RIDGE)
    }
    return gain
  }

  function grow(tree: Tree, start: number, end: number, depth: number): void {
    const node = tree.feature.length
    const count = end - start
    for (let k = 0; k < outputs; k++) {
      const residual = residuals[k]
      const curvature = curvatures[k]
      let residualSum = 0
      let curvatureSum = 0
      for (let i = start; i < end; i++) {
        residualSum += residual[rows[i]]
        curvatureSum += curvature[rows[i]]
      }
      residualSums[k] = residualSum
      curvatureSums[k] = curvatureSum
      tree.value.push(rounded(residualSum / (curvatureSum + LEAF_RIDGE)))
    }
    let bestColumn = LEAF
    let bestThreshold = 0
    let bestGain = 0
    for (let n = 0; n < tries && depth < MAX_DEPTH && count >= 2 * MIN_LEAF; n++) {
      const column = random.integer(columns.length)
      const values = columns[column]
      // A cut between two of the node's rows needs no pass to find their range.
      const one = values[rows[start + random.integer(count)]]
      const other = values[rows[start + random.integer(count)]]
      const threshold = rounded(one + random.uniform() * (other - one))
      const gain = gainOf(values, threshold, start, end)
      if (gain <= bestGain) continue
      bestColumn = column
      bestThreshold = threshold
      bestGain = gain
    }
    tree.feature.push(bestColumn)
    tree.threshold.push(bestThreshold)
    tree.size.push(count)
    tree.right.push(0)
    if (bestColumn === LEAF) return

    gains[bestColumn] += bestGain
    const values = columns[bestColumn]
    let middle = start
    for (let i = start; i < end; i++) {
      const row = rows[i]
      rows[i] = rows[middle]
      rows[middle] = row
      middle += +(values[row] <= bestThreshold)
    }
    grow(tree, start, middle, depth + 1)
    tree.right[node] = tree.feature.length
    grow(tree, middle, end, depth + 1)
  }

  const trees = range(treeCount).map(() => {
    let count = 0
    for (let i = 0; i < trainingRows.length; i++) {
      rows[count] = trainingRows[i]
      count += +(random.uniform() < SUBSAMPLE)
    }
    const tree: Tree = { feature: [], threshold: [], right: [], size: [], value: [] }
    grow(tree, 0, count, 0)
    return tree
  })
  return { trees, gains }
}
