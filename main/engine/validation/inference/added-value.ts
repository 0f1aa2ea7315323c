import { placesOf } from '../../statistics/descriptive'
import { overallBlock } from '../fitting/run-fold'
import { isPooled, type Plan, referenceScheme } from '../plan'
import { knownVariables } from '../reference/variables'
import type { AddedValue, ReferenceComparison } from '../results'
import { discriminationOf } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'
import { rankingOf } from '../scoring/ranking'
import type { Difference, Estimate } from '../scoring/scores'
import type { Block } from '../splitting/samples'
import type { Finished } from '../units'
import { gainOver } from './comparison'
import { resamplingOf } from './inflation'

/** A smaller gain in AUC or C-index has no practical use, even if it is significant. */
export const leastUsefulGain = 0.01

/**
 * For `adds`, the gain's whole interval must be above the useful minimum, so that the verdict on a
 * small gain does not change with the seed. The model must also beat chance, because a reference of
 * noise can score below 0.5.
 */
export function addedValueOf(score: Estimate, { difference }: Difference): AddedValue {
  if (difference.low <= 0 || score.low <= 0.5) return 'unproven'
  if (difference.low >= leastUsefulGain) return 'adds'
  return difference.value < leastUsefulGain ? 'negligible' : 'unproven'
}

/** `units` are the folds of the reference's scheme. `firstRepeat` is what a permutation test must beat. */
export function compareWithReference(
  plan: Plan,
  units: readonly Finished<'fold'>[],
): { reference: ReferenceComparison; firstRepeat: number } {
  const validation = referenceScheme(plan)
  const layout = { pooled: isPooled(plan, validation) }
  const folds = units.map(({ output }) => output)
  const { outcome } = plan.samples
  const guess = outcome.kind === 'classes' ? outcome.classes.map(() => 0) : [0]
  const alone = folds.map(({ samples, reference }): Block => ({
    samples,
    predictions: reference?.alone ?? samples.map(() => guess),
  }))
  const withFeatures = folds.map((fold): Block => {
    const predictions = fold.reference?.withFeatures
    return predictions ? { samples: fold.samples, predictions } : overallBlock(plan, fold)
  })
  const resampling = resamplingOf(plan, folds)
  const [reference, extended] = [alone, withFeatures].map((own) =>
    rankingOf(blocksOf(own, layout), resampling),
  )
  const acquisition = [...placesOf(folds.flatMap((fold) => fold.reference?.acquisition ?? []))]
    .map(([name, places]) => ({ name, share: places.length / folds.length }))
    .sort((a, b) => b.share - a.share)
  const usual = acquisition.filter(({ share }) => share >= 0.5)
  const first = withFeatures.filter((_, n) => units[n].repeat === 0)
  return {
    reference: {
      variables: [...knownVariables(plan.data), ...usual].map(({ name }) => name),
      acquisition,
      validation,
      ...(folds.some((fold) => fold.reference?.isSummed) && { isSummed: true }),
      alone: reference.estimate,
      withFeatures: extended.estimate,
      gain: gainOver(extended, reference, resampling.inflation),
    },
    firstRepeat: discriminationOf(outcome, blocksOf(first, layout)).value(),
  }
}
