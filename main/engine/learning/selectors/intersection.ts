import * as z from 'zod'
import { choiceOf } from '../../table'
import { chosen } from '../chosen'
import { type Selector, selector } from '../entries'
import { descending } from '../vectors'

export function intersectionOf(table: readonly Selector[]): Selector {
  return selector({
    id: 'intersection',
    doc: 'Runs several selectors, and keeps the features that all of them choose. Scores count the selectors that chose a feature.',
    outcomes: ['classes', 'survival'],
    params: z.strictObject({
      of: z.array(choiceOf(table)).min(2).max(10).describe('The selectors.'),
      votes: z
        .int()
        .min(1)
        .optional()
        .describe(
          'Keeps a feature if at least this many selectors choose it. 1 gives their union.',
        ),
    }),
    select(candidates, { of, votes = of.length }, fitting) {
      const scores = new Float64Array(candidates.columns.length)
      of.forEach((choice, position) => {
        const [member, params] = chosen(table, choice, candidates.outcome.kind)
        const random = fitting.random.fork(position)
        for (const j of member.select(candidates, params, { ...fitting, random }).kept) scores[j]++
      })
      return {
        kept: descending(scores).filter((j) => scores[j] >= Math.min(votes, of.length)),
        scores,
      }
    },
  })
}
