import * as z from 'zod'
import { logLoss } from '../elastic-net/losses'
import { learner } from '../entries'
import { leafFinder, type Tree } from '../models/trees'
import { limits } from '../stored'
import { classTotals, valuesOf } from '../training'
import { BIN_COUNT, Bins } from '../trees/bins'
import { type Criterion, Grower, maxDepthParam, minLeafParam } from '../trees/grower'
import type { Sorter } from '../trees/sorter'
import { range, vectors } from '../vectors'

/** With more rows than this, histograms find cuts sooner than sorted rows do. */
const MAX_UNBINNED_ROWS = 1000

/** Splits by least squares on the residuals; a leaf takes one Newton step (Friedman, 2001). */
class Residuals implements Criterion {
  /** The output that the next tree corrects. */
  output = 0
  /** By output and row, already weighted. */
  readonly residuals: Float64Array[]
  readonly curvatures: Float64Array[]
  private readonly node = { residual: 0.5, curvature: 0.5, weight: 0.5 }

  constructor(
    readonly outputs: number,
    rowCount: number,
  ) {
    this.residuals = vectors(outputs, rowCount)
    this.curvatures = vectors(outputs, rowCount)
  }

  open({ values, weights }: Sorter, rows: Int32Array, start: number, end: number): boolean {
    const { node, output } = this
    node.residual = node.curvature = node.weight = 0
    for (let i = start; i < end; i++) {
      node.residual += values[rows[i]] = this.residuals[output][rows[i]]
      node.curvature += this.curvatures[output][rows[i]]
      node.weight += weights[rows[i]]
    }
    return true
  }

  scan({ kernel }: Sorter, count: number): void {
    kernel.scanSquares(count, this.node.residual, this.node.weight)
  }

  close({ value }: Tree, node: number): void {
    const share = this.outputs > 1 ? 1 - 1 / this.outputs : 1
    value[node * this.outputs + this.output] = (share * this.node.residual) / this.node.curvature
  }
}

export const boosting = learner({
  id: 'boosting',
  doc: `Gradient boosting of shallow trees on the log loss. It is often the most accurate with many patients, but overconfident with few. With more than ${MAX_UNBINNED_ROWS} rows, each feature is cut only between ${BIN_COUNT} bins of about equal size.`,
  outcomes: ['classes'],
  params: z.strictObject({
    rounds: z
      .int()
      .min(1)
      .max(limits.trees)
      .default(100)
      .describe('The number of trees for each class.'),
    learningRate: z
      .number()
      .min(1e-4)
      .max(1)
      .default(0.1)
      .describe('The share of each correction that is applied.'),
    maxDepth: maxDepthParam.default(3),
    minLeaf: minLeafParam(1),
    subsample: z
      .number()
      .min(0.1)
      .max(1)
      .default(1)
      .describe('The share of the rows that each round sees.'),
  }),
  // Its leaves end up with one class each, so balancing hardly moves its probabilities.
  followsClassShares: (_, isBalanced) => !isBalanced,
  fit(training, params, { random }) {
    const { outcome, rowCount } = training
    const { learningRate: rate } = params
    const columns = valuesOf(training)
    const loss = logLoss(outcome)
    const priors = classTotals(outcome, training.weights).map(Math.log)
    const base = loss.outputs === 1 ? [priors[1] - priors[0]] : priors
    const scores = base.map((score) => new Float64Array(rowCount).fill(score))
    const criterion = new Residuals(loss.outputs, rowCount)
    // Drawing every feature, in random order, shares tied splits among them from round to round.
    const grower = new Grower(training, criterion, {
      ...params,
      featuresPerSplit: columns.length,
      bins: rowCount > MAX_UNBINNED_ROWS ? new Bins(columns, rowCount, params.maxDepth) : undefined,
    })
    const leavesOf = leafFinder(columns, rowCount)
    const trees = range(params.rounds).flatMap(() => {
      const weights = training.weights.slice()
      const unseen = Math.floor(rowCount * (1 - params.subsample))
      if (unseen > 0)
        for (const row of random.shuffle(range(rowCount)).slice(0, unseen)) weights[row] = 0
      for (const k of base.keys())
        loss.evaluate(scores, weights, k, criterion.residuals[k], criterion.curvatures[k])
      return scores.map((score, k) => {
        criterion.output = k
        const tree = grower.grow(weights, random)
        const leaves = leavesOf(tree)
        for (let row = 0; row < rowCount; row++)
          score[row] += rate * tree.value[leaves[row] * base.length + k]
        return tree
      })
    })
    const link = loss.outputs === 1 ? 'pairwise' : 'softmax'
    return { kind: 'trees', link, base, rate, trees, gains: grower.gains }
  },
})
