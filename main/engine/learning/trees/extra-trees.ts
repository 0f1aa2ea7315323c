import { base64 } from '../../../../wasm/kernels/built/random-cuts'
import { memoryOf } from '../../kernel'
import type { Random } from '../../statistics/random'
import type { Residuals } from '../elastic-net/losses'
import { LEAF, type Tree } from '../models/trees'
import { range } from '../vectors'

interface Kernel {
  takePairs(pairs: number, rows: number, count: number, taken: number, sum: number): void
  sumLeft(
    values: number,
    threshold: number,
    rows: number,
    count: number,
    taken: number,
    sum: number,
  ): number
  partition(values: number, threshold: number, rows: number, count: number): number
}

const memoryFor = memoryOf<Kernel>(base64)
const MAX_DEPTH = 4
const MIN_LEAF = 5
/** The chance that a row takes part in a tree. */
const SUBSAMPLE = 0.8
/**
 * Added to a node's curvature, so that a leaf stays finite when its rows' probabilities are almost
 * 0 or 1.
 */
const LEAF_RIDGE = 0.5

export interface ExtraTrees {
  readonly trees: Tree[]
  /** By column: the summed gain of its splits. */
  readonly gains: Float64Array
}

/** Three decimals are enough for a random cut or a leaf's log odds, and keep the model file small. */
const rounded = (value: number): number => Math.round(1000 * value) / 1000 + 0

/** Puts a random share of the rows at the head of `drawn`, and returns how many. */
function drawRows(rows: Int32Array, drawn: Int32Array, random: Random): number {
  let count = 0
  for (let i = 0; i < rows.length; i++) {
    drawn[count] = rows[i]
    count += +(random.uniform() < SUBSAMPLE)
  }
  return count
}

/**
 * Shallow extremely randomised trees (Geurts et al., 2006) of a model's residuals. Each node tries one
 * random cut in each of √columns random columns, and holds the Newton step for its rows' scores. So
 * the same trees serve two classes, several classes and survival.
 */
export function growExtraTrees(
  source: readonly Float64Array[],
  { residuals, curvatures }: Residuals,
  trainingRows: Int32Array,
  treeCount: number,
  random: Random,
): ExtraTrees {
  const outputs = residuals.length
  const rowCount = residuals[0].length
  const tries = Math.ceil(Math.sqrt(source.length))
  const gains = new Float64Array(source.length)
  const { kernel, floats, integers } = memoryFor(
    8 * (rowCount + 2) * (source.length + 4 * outputs + 1),
  )
  const columns = source.map((values) => {
    const copy = floats(rowCount)
    copy.set(values)
    return copy
  })
  const rows = integers(trainingRows.length)
  /** By output: each row's residual and curvature as a pair, those of the node's rows, and their sum. */
  const pairs = residuals.map((residual, k) => {
    const byRow = floats(2 * rowCount)
    for (let row = 0; row < rowCount; row++) {
      byRow[2 * row] = residual[row]
      byRow[2 * row + 1] = curvatures[k][row]
    }
    return { byRow: byRow.byteOffset, taken: floats(2 * rowCount).byteOffset, sum: floats(2) }
  })
  const leftSum = floats(2)
  const [rowsAt, leftSumAt] = [rows.byteOffset, leftSum.byteOffset]
  const columnsAt = columns.map(({ byteOffset }) => byteOffset)

  function gainOf(column: number, threshold: number, start: number, count: number): number {
    let gain = 0
    for (const { taken, sum } of pairs) {
      const leftCount = kernel.sumLeft(
        columnsAt[column],
        threshold,
        rowsAt + 4 * start,
        count,
        taken,
        leftSumAt,
      )
      if (leftCount < MIN_LEAF || count - leftCount < MIN_LEAF) return 0
      const left = leftSum[0]
      const right = sum[0] - left
      gain +=
        (left * left) / (leftSum[1] + LEAF_RIDGE) +
        (right * right) / (sum[1] - leftSum[1] + LEAF_RIDGE) -
        (sum[0] * sum[0]) / (sum[1] + LEAF_RIDGE)
    }
    return gain
  }

  function grow(tree: Tree, start: number, end: number, depth: number): void {
    const node = tree.feature.length
    const count = end - start
    for (const { byRow, taken, sum } of pairs) {
      kernel.takePairs(byRow, rowsAt + 4 * start, count, taken, sum.byteOffset)
      tree.value.push(rounded(sum[0] / (sum[1] + LEAF_RIDGE)))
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
      const gain = gainOf(column, threshold, start, count)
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
    const middle =
      start + kernel.partition(columnsAt[bestColumn], bestThreshold, rowsAt + 4 * start, count)
    grow(tree, start, middle, depth + 1)
    tree.right[node] = tree.feature.length
    grow(tree, middle, end, depth + 1)
  }

  const trees = range(treeCount).map(() => {
    const tree: Tree = { feature: [], threshold: [], right: [], size: [], value: [] }
    grow(tree, 0, drawRows(trainingRows, rows, random), 0)
    return tree
  })
  return { trees, gains }
}
