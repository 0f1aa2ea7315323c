import { learners } from '../engine/learning/learners'
import { selectors } from '../engine/learning/selectors'
import { steps } from '../engine/learning/steps'
import type { Study } from '../contract/study'

/**
 * What a form need not offer for a study's outcome: the ids of steps, selectors and learners, the
 * paths of settings, and choices written as `path=value`.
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
