import * as z from 'zod'
import { ranks } from '../../statistics/descriptive'
import { selector } from '../entries'
import { descending, dot, range, unitVector } from '../vectors'
import { relevance } from './association'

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
    const isAlike = (a: number, b: number): boolean =>
      Math.abs(dot(units[a], units[b])) > threshold + 1e-12
    // A feature's twin is usually close to it in the order, so the search runs backwards.
    for (const j of prefer === 'outcome' ? descending(relevance(candidates)) : range(units.length))
      if (kept.findLast((other) => isAlike(j, other)) === undefined) kept.push(j)
    return { kept }
  },
})
