import * as z from 'zod'
import { selector } from '../entries'
import { descending } from '../vectors'
import { MdlDiscretiser } from './discretise'

export const entropyMdl = selector({
  id: 'entropy-mdl',
  doc: "Keeps the features that Fayyad and Irani's minimum-description-length discretisation would cut at least once. Their values stay continuous. Scores are information gains in bits.",
  outcomes: ['classes'],
  params: z.strictObject({
    atMost: z
      .int()
      .min(1)
      .optional()
      .describe('The maximum number of features. The most informative are kept.'),
  }),
  select({ columns, outcome }, { atMost }) {
    const discretiser = new MdlDiscretiser(outcome, 'rows')
    const scores = columns.map(({ values }) => discretiser.cut(values).gain)
    const informative = descending(scores).filter((j) => scores[j] > 0)
    return { kept: informative.slice(0, atMost), scores }
  },
})
