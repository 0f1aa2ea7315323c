import { learners } from '../engine/learning/learners'
import { selectors } from '../engine/learning/selectors'
import { steps } from '../engine/learning/steps'
import type { Study } from '../contract/study'

/**
 * The choices that a form should hide because they do not suit the study's outcome: ids of steps,
 * selectors and learners, paths of settings, and choices written as `path=value`.
 */
export function unsuitedToOutcome({ outcome, analysis }: Study): Set<string> {
  if (!outcome) return new Set()
  const kind =
    outcome.use === 'survival' && analysis.survivalCut === undefined ? 'survival' : 'classes'
  const entries = [...steps, ...selectors, ...learners]
  return new Set([
    ...entries.filter(({ outcomes }) => !outcomes.includes(kind)).map(({ id }) => id),
    ...(kind === 'survival'
      ? ['analysis.inner.metric=accuracy', 'analysis.threshold']
      : ['analysis.horizonsDays']),
  ])
}
