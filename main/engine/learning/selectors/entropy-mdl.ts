import * as z from 'zod'
import type { ClassOutcome, Column } from '../dataset'
import { selector } from '../entries'
import { descending } from '../vectors'
import { MdlDiscretiser } from './discretise'

function sameValues(a: Float64Array, b: Float64Array): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false
  return true
}

/** Gains are remembered for training sets of up to this many values. */
const maxRemembered = 2 ** 20

/** The arms of a study offer the same columns of the same rows in turn, so the latest gains are kept. */
let latest:
  { labels: string; gains: Map<string, { values: Float64Array; gain: number }> } | undefined

function gainsOf(columns: readonly Column[], outcome: ClassOutcome): number[] {
  const labels = outcome.labels.join()
  if (latest?.labels !== labels) latest = { labels, gains: new Map() }
  const { gains } = latest
  const discretiser = new MdlDiscretiser(outcome, 'rows')
  const remembers = (gains.size + columns.length) * outcome.labels.length <= maxRemembered
  return columns.map(({ name, values }) => {
    const known = gains.get(name)
    if (known && sameValues(known.values, values)) return known.gain
    const { gain } = discretiser.cut(values)
    if (remembers) gains.set(name, { values, gain })
    return gain
  })
}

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
    const scores = gainsOf(columns, outcome)
    const informative = descending(scores).filter((j) => scores[j] > 0)
    return { kept: informative.slice(0, atMost), scores }
  },
})
