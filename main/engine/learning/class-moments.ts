import type { ClassOutcome } from './dataset'
import { classTotals, type Training } from './training'

/** Each class's weight, and its mean and variance (divisor n) of each column. */
export function classMoments({ outcome, weights, columns }: Training<ClassOutcome>): {
  totals: number[]
  means: number[][]
  variances: number[][]
} {
  const { labels } = outcome
  const totals = classTotals(outcome, weights)
  const [means, variances] = [0, 1].map(() => totals.map(() => columns.map(() => 0)))
  const shares = weights.map((weight, row) => weight / totals[labels[row]])
  columns.forEach(({ values }, j) => {
    for (let row = 0; row < labels.length; row++) means[labels[row]][j] += shares[row] * values[row]
    for (let row = 0; row < labels.length; row++)
      variances[labels[row]][j] += shares[row] * (values[row] - means[labels[row]][j]) ** 2
  })
  return { totals, means, variances }
}
