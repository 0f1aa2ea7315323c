import type { FittedPipeline } from '../../learning/fitted'
import type { PipelineSettings } from '../../learning/settings'
import { argMax } from '../../statistics/descriptive'
import type { Plan } from '../plan'

/**
 * The signature follows the same steps and selectors, on the same arm, as the candidate that did best
 * in the inner folds. `inner` is by candidate, then by variant.
 */
export function signatureOf(
  { candidates }: Plan,
  inner: readonly (readonly number[])[],
): { candidate: number; pipeline: PipelineSettings } {
  const candidate = argMax(inner.map((scores) => scores[argMax(scores)]))
  const { pipeline } = candidates[candidate].variants[argMax(inner[candidate])]
  return { candidate, pipeline: { ...pipeline, learner: { use: 'signature' } } }
}

export function featuresOf({ features }: FittedPipeline): string[] {
  return features.filter(({ role }) => role === 'feature').map(({ name }) => name)
}
