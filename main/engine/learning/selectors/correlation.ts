import * as z from 'zod'
import { ranks } from '../../statistics/descriptive'
import { selector } from '../entries'
import { descending, range, unitVector } from '../vectors'
import { relevance } from './association'

/**
 * Unit vectors have |r| > threshold when |a − b|² or |a + b|² is under 2(1 − threshold). Both sums
 * only grow, so most pairs are cleared after a few rows.
 */
function exceeds(a: Float64Array, b: Float64Array, threshold: number): boolean {
  const limit = 2 * (1 - threshold) - 1e-12
  let apart = 0
  let opposed = 0
  for (let start = 0; start < a.length; start += 32) {
    for (let i = start, end = Math.min(start + 32, a.length); i < end; i++) {
      apart += (a[i] - b[i]) * (a[i] - b[i])
      opposed += (a[i] + b[i]) * (a[i] + b[i])
    }
    if (apart >= limit && opposed >= limit) return false
  }
  return true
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
    const units = candidates.columns.map(({ values }) =>
      unitVector(method === 'spearman' ? ranks(values) : values),
    )
    const kept: number[] = []
    // A feature's twin is usually close to it in the order, so the search runs backwards.
    for (const j of prefer === 'outcome' ? descending(relevance(candidates)) : range(units.length))
      if (kept.findLast((other) => exceeds(units[j], units[other], threshold)) === undefined)
        kept.push(j)
    return { kept }
  },
})
