import * as z from 'zod'
import type { ClassOutcome } from '../dataset'
import { xLog2x } from '../entropy'
import type { Tree } from '../models/trees'
import type { Criterion } from './grower'
import type { Sorter } from './sorter'

export const impurityParam = z
  .enum(['gini', 'information-gain'])
  .default('gini')
  .describe('The measure that chooses each split.')

/** The fall in weighted Gini impurity or entropy. Leaves hold class shares. */
export class Impurity implements Criterion {
  readonly outputs: number
  private readonly labels: Int32Array
  private readonly totals: Float64Array
  private readonly left: Float64Array
  /** By class: the sum of x log₂ x over its weights on the two sides. */
  private readonly terms: Float64Array
  private total = 0.5

  constructor(
    { classes, labels }: ClassOutcome,
    private readonly measure: z.infer<typeof impurityParam>,
  ) {
    this.outputs = classes.length
    this.labels = labels
    this.totals = new Float64Array(classes.length)
    this.terms = new Float64Array(classes.length)
    this.left = new Float64Array(classes.length)
  }

  open(sorter: Sorter, rows: Int32Array, start: number, end: number): boolean {
    const { totals, labels } = this
    const { weights, sums } = sorter
    for (let k = 0; k < totals.length; k++) totals[k] = 0
    let total = 0
    for (let i = start; i < end; i++) {
      const row = rows[i]
      totals[(sorter.labels[row] = labels[row])] += weights[row]
      total += weights[row]
    }
    for (let k = 0; k < totals.length; k++) sums[k] = totals[k]
    this.total = total
    return totals[labels[rows[start]]] < total
  }

  scan(sorter: Sorter, count: number): void {
    if (this.measure === 'gini') sorter.kernel.scanGini(count, this.outputs, this.total)
    else this.scanEntropy(sorter, count)
  }

  private scanEntropy({ sorted, weights, gains }: Sorter, count: number): void {
    const { totals, left, terms, labels, total } = this
    for (let k = 0; k < left.length; k++) {
      left[k] = 0
      terms[k] = xLog2x(totals[k])
    }
    const whole = xLog2x(total)
    let leftWeight = 0
    let change = 0
    for (let i = 0; i < count; i++) {
      const label = labels[sorted[i]]
      change -= terms[label]
      left[label] += weights[sorted[i]]
      leftWeight += weights[sorted[i]]
      change += terms[label] = xLog2x(left[label]) + xLog2x(totals[label] - left[label])
      gains[i] = change + whole - xLog2x(leftWeight) - xLog2x(total - leftWeight)
    }
  }

  close({ value }: Tree, node: number): void {
    for (let k = 0; k < this.outputs; k++)
      value[node * this.outputs + k] = this.totals[k] / this.total
  }
}
