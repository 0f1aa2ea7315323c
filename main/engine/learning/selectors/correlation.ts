import * as z from 'zod'
import { ranks } from '../../statistics/descriptive'
import { selector } from '../entries'
import { descending, dot, range, unitVector, vectors } from '../vectors'
import { relevance } from './association'

/**
 * The kept unit vectors. Two have |r| > threshold when |a − b|² or |a + b|² is under
 * 2(1 − threshold). Both sums only grow, so nearly every pair is cleared by its first few rows,
 * which are held side by side.
 */
class Kept {
  private readonly units: Float64Array[] = []
  private readonly heads: Float64Array[]
  private readonly squares: Float64Array
  private readonly limit: number

  constructor(mostKept: number, rowCount: number, threshold: number) {
    this.limit = 2 * (1 - threshold) - 1e-12
    this.heads = vectors(mostKept, Math.min(Math.ceil(0.8 * this.limit * rowCount) + 8, rowCount))
    this.squares = new Float64Array(mostKept)
  }

  /** Adds a vector unless one is too like it, and says whether it did. */
  offer(unit: Float64Array): boolean {
    const { units, heads, squares, limit } = this
    const head = heads[units.length]
    head.set(unit.subarray(0, head.length))
    const own = (squares[units.length] = dot(head, head))
    const whole = dot(unit, unit)
    // A feature's twin is usually close to it in the order, so the search runs backwards.
    for (let k = units.length - 1; k >= 0; k--) {
      if (own + squares[k] - 2 * Math.abs(dot(head, heads[k])) >= limit) continue
      if (whole + dot(units[k], units[k]) - 2 * Math.abs(dot(unit, units[k])) < limit) return false
    }
    units.push(unit)
    return true
  }
}

export const correlation = selector({
  id: 'correlation',
  doc: 'Prunes near-duplicates: takes the features in turn, and keeps each unless it correlates too strongly with one already kept.',
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    threshold: z
      .number()
      .min(0)
      .max(1)
      .default(0.9)
      .describe('The greatest absolute correlation between kept features.'),
    method: z
      .enum(['pearson', 'spearman'])
      .default('pearson')
      .describe('Of the values, or of their ranks.'),
    prefer: z
      .enum(['outcome', 'order'])
      .default('outcome')
      .describe(
        'Which come first: those most associated with the outcome, or the earlier columns.',
      ),
  }),
  select(candidates, { threshold, method, prefer }) {
    const { columns, rowCount } = candidates
    const chosen = new Kept(columns.length, rowCount, threshold)
    const inTurn = prefer === 'outcome' ? descending(relevance(candidates)) : range(columns.length)
    const kept = inTurn.filter((j) => {
      const { values } = columns[j]
      return chosen.offer(unitVector(method === 'spearman' ? ranks(values) : values))
    })
    return { kept }
  },
})
