import * as z from 'zod'
import { list, name } from '../learning/stored'
import type { Evaluation, Validation } from '../validation/results'
import type { Estimate, Scores } from '../validation/scoring/scores'
import { formatEstimate } from '../validation/inference/verdict'

const estimate = { value: z.number(), low: z.number(), high: z.number() }
const named = z.strictObject({ name, ...estimate })

/** How a model did on held-out patients of its own cohort. Intervals are at 95%. */
export const performance = z.strictObject({
  headline: z.strictObject({ metric: z.enum(['auc', 'c-index']), ...estimate }),
  /** The validation scheme, in words. */
  description: name,
  baselines: list(named, 20),
  measures: list(named, 100),
})
export type Performance = z.infer<typeof performance>

/** The main measures other than the AUC or C-index. */
function measuresOf(scores: Scores): Performance['measures'] {
  const listed: [string, Estimate | null][] =
    scores.kind === 'survival'
      ? scores.horizons.map(({ day, brier }) => [`Brier score at ${day} days`, brier])
      : [
          ['accuracy', scores.accuracy],
          ['balanced accuracy', scores.balancedAccuracy],
          ['Brier score', scores.brier],
        ]
  if (scores.kind === 'classes' && scores.classes.length === 2) {
    const { sensitivity, specificity } = scores.classes[1]
    listed.push(['sensitivity', sensitivity], ['specificity', specificity])
  }
  return listed.flatMap(([name, own]) =>
    own && Number.isFinite(own.value) ? { name, ...own } : [],
  )
}

export function headlineOf({ kind, discrimination }: Scores): Performance['headline'] {
  return { metric: kind === 'classes' ? 'auc' : 'c-index', ...discrimination }
}

export function performanceOf(
  { description, baselines }: Validation,
  { scores }: Evaluation,
): Performance {
  return {
    headline: headlineOf(scores),
    description,
    baselines: baselines.map((own) => ({ name: own.name, ...own.scores.discrimination })),
    measures: measuresOf(scores),
  }
}

export function describeHeadline(headline: Performance['headline']): string {
  return `${headline.metric === 'auc' ? 'AUC' : 'C-index'} of ${formatEstimate(headline)}`
}
