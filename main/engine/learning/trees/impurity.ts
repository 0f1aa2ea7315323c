import * as z from 'zod'
import type { ClassOutcome } from '../dataset'
import { xLog2x } from '../entropy'
import type { Tree } from '../models/trees'
import type { Criterion } from './grower'

export const impurityParam = z
  .enum(['gini', 'information-gain'])
  .default('gini')
  .describe('What a split should improve.')

/** The fall in weighted Gini impurity or entropy. Leaves hold class shares. */
export class Impurity implements Criterion {
  readonly outputs: number
  private readonly labels: Int32Array
  private readonly totals: Float64Array
  private readonly left: Float64Array
  private total = 0.5

  constructor(
    { classes, labels }: ClassOutcome,
    private readonly measure: z.infer<typeof impurityParam>,
  ) {
    this.outputs = classes.length
    this.labels = labels
    this.totals = new Float64Array(classes.length)
    this.left = new Float64Array(classes.length)
  }

  open(rows: Int32Array, start: number, end: number, weights: Float64Array): boolean {
    const { totals, labels } = this
    for (let k = 0; k < totals.length; k++) totals[k] = 0
    let total = 0
    for (let i = start; i < end; i++) {
      totals[labels[rows[i]]] += weights[rows[i]]
      total += weights[rows[i]]
    }
    this.total = total
    return totals[labels[rows[start]]] < total
  }

  scan(sorted: Int32Array, count: number, weights: Float64Array, gains: Float64Array): void {
    for (let k = 0; k < this.left.length; k++) this.left[k] = 0
    if (this.measure === 'gini') this.scanGini(sorted, count, weights, gains)
    else this.scanEntropy(sorted, count, weights, gains)
  }

  /** Weighted Gini impurity is W − Σw²/W, and moving one row changes one term of each sum. */
  private scanGini(
    sorted: Int32Array,
    count: number,
    weights: Float64Array,
    gains: Float64Array,
  ): void {
    const { totals, left, labels, total } = this
    let [leftWeight, leftSquares, rightSquares] = [0, 0, 0]
    for (let k = 0; k < totals.length; k++) rightSquares += totals[k] * totals[k]
    const before = rightSquares / total
    for (let i = 0; i < count; i++) {
      const weight = weights[sorted[i]]
      const label = labels[sorted[i]]
      leftSquares += weight * (2 * left[label] + weight)
      rightSquares -= weight * (2 * (totals[label] - left[label]) - weight)
      left[label] += weight
      leftWeight += weight
      gains[i] = leftSquares / leftWeight + rightSquares / (total - leftWeight) - before
    }
  }

  private scanEntropy(
    sorted: Int32Array,
    count: number,
    weights: Float64Array,
    gains: Float64Array,
  ): void {
    const { totals, left, labels, total } = this
    const whole = xLog2x(total)
    let [leftWeight, change] = [0, 0]
    for (let i = 0; i < count; i++) {
      const label = labels[sorted[i]]
      change -= xLog2x(left[label]) + xLog2x(totals[label] - left[label])
      left[label] += weights[sorted[i]]
      leftWeight += weights[sorted[i]]
      change += xLog2x(left[label]) + xLog2x(totals[label] - left[label])
      gains[i] = change + whole - xLog2x(leftWeight) - xLog2x(total - leftWeight)
    }
  }

  close({ value }: Tree, node: number): void {
    for (let k = 0; k < this.outputs; k++)
      value[node * this.outputs + k] = this.totals[k] / this.total
  }
}
