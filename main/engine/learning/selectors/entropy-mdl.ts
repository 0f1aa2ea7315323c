import * as z from 'zod'
import type { ClassOutcome, Column } from '../dataset'
import { selector } from '../entries'
import { descending } from '../vectors'
import { MdlDiscretiser } from './discretise'

/** The arms of a study share the columns and the labels of a fold, so each gain is found once. */
const knownGains = new WeakMap<Int32Array, Map<Float64Array, number>>()

function gainsOf(columns: readonly Column[], outcome: ClassOutcome): number[] {
  const gains = knownGains.get(outcome.labels) ?? new Map<Float64Array, number>()
  knownGains.set(outcome.labels, gains)
  const discretiser = new MdlDiscretiser(outcome, 'rows')
  return columns.map(({ values }) => {
    let gain = gains.get(values)
    if (gain === undefined) gains.set(values, (gain = discretiser.gain(values)))
    return gain
  })
}

export const entropyMdl = selector({
  id: 'entropy-mdl',
  doc: "Keeps the features that Fayyad and Irani's minimum-description-length discretisation would cut at least once. Their values stay continuous. Scores are information gains in bits.",
  outcomes: ['classes'],
  ignoresScale: true,
  params: z.strictObject({
    atMost: z
      .int()
      .min(1)
      .optional()
      .describe('The maximum number of features. The most informative are kept.'),
  }),
  select({ columns, outcome }, { atMost }) {
    const scores = gainsOf(columns, outcome)
    const informative = descending(scores).filter((j) => scores[j] > 0)
    return { kept: informative.slice(0, atMost), scores }
  },
})
