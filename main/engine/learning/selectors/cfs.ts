import * as z from 'zod'
import { countUpTo } from '../../statistics/descriptive'
import type { ClassOutcome, Column } from '../dataset'
import { selector } from '../entries'
import { information } from '../entropy'
import { descending, range } from '../vectors'
import { MdlDiscretiser } from './discretise'

const MIN_IMPROVEMENT = 1e-5

interface Discrete {
  readonly codes: Int32Array
  readonly levels: number
  readonly information: number
}

interface Subset {
  readonly members: readonly number[]
  /** Summed over the members, and over their pairs. */
  readonly relevance: number
  readonly redundancy: number
  readonly merit: number
}

function discrete(codes: Int32Array, levels: number): Discrete {
  const counts = new Float64Array(levels)
  for (const code of codes) counts[code]++
  return { codes, levels, information: information(counts) }
}

function symmetricUncertainty(a: Discrete, b: Discrete): number {
  const joint = new Float64Array(a.levels * b.levels)
  for (let row = 0; row < a.codes.length; row++) joint[a.codes[row] * b.levels + b.codes[row]]++
  return 2 * (1 - information(joint) / (a.information + b.information))
}

/** Forward best-first search, which gives up after `patience` expansions that find nothing better. */
function search(
  relevance: readonly number[],
  likeness: (member: number) => Float64Array,
  patience: number,
): Subset {
  let best: Subset = { members: [], relevance: 0, redundancy: 0, merit: 0 }
  const open = [best]
  for (let stale = 0; stale < patience;) {
    const parent = open.shift()
    if (!parent) break
    const rows = parent.members.map(likeness)
    stale++
    for (let j = 0; j < relevance.length; j++) {
      if (parent.members.includes(j)) continue
      const sums = {
        relevance: parent.relevance + relevance[j],
        redundancy: rows.reduce((total, row) => total + row[j], parent.redundancy),
      }
      const merit = sums.relevance / Math.sqrt(rows.length + 1 + 2 * sums.redundancy)
      const place = open.findLastIndex((other) => other.merit >= merit) + 1
      const isBest = merit > best.merit + MIN_IMPROVEMENT
      if (place >= patience && !isBest) continue
      const child = { members: [...parent.members, j], ...sums, merit }
      open.splice(place, 0, child)
      open.splice(patience)
      if (isBest) [best, stale] = [child, 0]
    }
  }
  return best
}

interface Search {
  /** Its members, like the other indices here, are places in `features`. */
  readonly best: Subset
  readonly features: readonly { readonly column: number }[]
  readonly relevance: readonly number[]
  readonly likeness: (feature: number) => Float64Array
}

export function searchSubsets(
  columns: readonly Column[],
  outcome: ClassOutcome,
  patience: number,
): Search {
  const discretiser = new MdlDiscretiser(outcome, 'distinct')
  // A feature without a cut is constant once discretised, and could add nothing.
  const features = columns.flatMap(({ values }, column) => {
    const cuts = discretiser.cuts(values)
    if (cuts.length === 0) return []
    const codes = Int32Array.from(values, (value) => countUpTo(cuts, value))
    return { column, ...discrete(codes, cuts.length + 1) }
  })
  const label = discrete(outcome.labels, outcome.classes.length)
  const relevance = features.map((feature) => symmetricUncertainty(feature, label))
  const known: (Float64Array | undefined)[] = range(features.length).map(() => undefined)
  const likeness = (j: number): Float64Array =>
    (known[j] ??= Float64Array.from(features, (other) => symmetricUncertainty(features[j], other)))
  return { best: search(relevance, likeness, patience), features, relevance, likeness }
}

export const cfs = selector({
  id: 'cfs',
  doc: "Hall's correlation-based feature selection, as in Weka. A best-first search finds features that are related to the class but not to each other, after entropy-MDL discretisation. Scores are symmetric uncertainties with the class.",
  outcomes: ['classes'],
  params: z.strictObject({
    patience: z
      .int()
      .min(1)
      .max(100)
      .default(5)
      .describe('The search ends after this many steps without improvement.'),
    locallyPredictive: z
      .boolean()
      .default(true)
      .describe(
        'Afterwards, adds each feature that is more related to the class than to any kept feature.',
      ),
  }),
  select({ columns, outcome }, { patience, locallyPredictive }) {
    const { best, features, relevance, likeness } = searchSubsets(columns, outcome, patience)
    const members = [...best.members]
    for (const j of locallyPredictive ? descending(relevance) : [])
      if (!members.includes(j) && members.every((member) => likeness(member)[j] <= relevance[j]))
        members.push(j)
    const scores = new Float64Array(columns.length)
    features.forEach(({ column }, j) => (scores[column] = relevance[j]))
    return { kept: members.map((j) => features[j].column), scores }
  },
})
