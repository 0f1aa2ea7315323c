import { mean } from '../../statistics/descriptive'
import type { FoldResult } from '../fitting/run-fold'
import type { Plan } from '../plan'
import { Resampling } from './resampling'

type FoldSizes = Pick<FoldResult, 'samples' | 'trainingSamples'>

// Resampling holds the fitted models fixed, so it counts a pair of patients once: as the tested one
// and the one that trained its model. In cross-validation the two also swap roles, and if they are
// alike by chance, they raise the score both times. On noise that doubles the variance.

/**
 * The variance of a score over the folds, against that of one test of every patient. Repeats
 * average away the part that comes from which patients shared a fold.
 */
export function varianceInflationOf(folds: readonly FoldSizes[], sampleCount: number): number {
  if (folds.length < 2) return 1
  const tested = folds.flatMap(({ samples }) => samples)
  const repeats = tested.length / new Set(tested).size
  const trained = mean(folds.map(({ trainingSamples }) => trainingSamples)) / sampleCount
  return Math.max(1, 2 * (trained + (1 - trained) / repeats))
}

/** The same for a test of predicted classes or risk groups, which take each sample's mean over the repeats. */
export function inflationOfGroups(folds: readonly FoldSizes[]): number {
  return folds.length < 2 ? 1 : 2
}

export function resamplingOf(
  { samples, settings, random }: Plan,
  folds: readonly FoldSizes[],
): Resampling {
  const inflation = varianceInflationOf(folds, samples.ids.length)
  return new Resampling(samples, settings.resamples, random.fork('resamples'), inflation)
}
