import * as z from 'zod'
import { argMax } from '../../statistics/descriptive'
import { selector } from '../entries'
import { dot, unitVector } from '../vectors'
import { relevance } from './association'

const MIN_REDUNDANCY = 1e-3

export const mrmr = selector({
  id: 'mrmr',
  doc: "Minimum redundancy, maximum relevance (Ding and Peng). Each step adds the feature with the best ratio of relevance to redundancy. Relevance, which is the score, is the F statistic or Cox's χ². Redundancy is the mean absolute correlation with the chosen features.",
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    count: z.int().min(1).max(10_000).default(10).describe('How many features to keep.'),
  }),
  select(candidates, { count }) {
    const scores = relevance(candidates)
    const units = candidates.columns.map(({ values }) => unitVector(values))
    const redundancy = new Float64Array(units.length)
    const merits = Float64Array.from(scores)
    const kept: number[] = []
    for (
      let best = argMax(merits);
      kept.length < count && merits[best] >= 0;
      best = argMax(merits)
    ) {
      kept.push(best)
      merits[best] = -1
      for (let j = 0; j < units.length; j++) {
        if (merits[j] < 0) continue
        const likeness = Math.abs(dot(units[j], units[best]))
        redundancy[j] += likeness
        merits[j] =
          likeness > 1 - 1e-9
            ? -1
            : scores[j] / Math.max(redundancy[j] / kept.length, MIN_REDUNDANCY)
      }
    }
    return { kept, scores }
  },
})
