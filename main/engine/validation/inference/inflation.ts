import { mean } from '../../statistics/descriptive'
import type { FoldResult } from '../fitting/run-fold'
import type { Plan } from '../plan'
import { Resampling } from './resampling'

type FoldSizes = Pick<FoldResult, 'samples' | 'trainingSamples'>

// The bootstrap holds the fitted models fixed, so it sees each pair of patients once: one is
// tested, and the other trained the model. In cross-validation the two also swap roles. If they are
// alike by chance, they raise the score both times. When the features are noise, this doubles the
// variance.

/**
 * The variance of a cross-validated score, divided by that of an independent test on the same
 * patients. Repeats average out the part that depends on which patients shared a fold.
 */
export function varianceInflationOf(folds: readonly FoldSizes[], sampleCount: number): number {
  if (folds.length < 2) return 1
  const tested = folds.flatMap(({ samples }) => samples)
  const repeats = tested.length / new Set(tested).size
  const trained = mean(folds.map(({ trainingSamples }) => trainingSamples)) / sampleCount
  return Math.max(1, 2 * (trained + (1 - trained) / repeats))
}

/** The same factor for tests that use each sample's mean prediction over the repeats. */
export function inflationOfMeanPredictions(folds: readonly FoldSizes[]): number {
  return folds.length < 2 ? 1 : 2
}

export function resamplingOf(
  { samples, settings, random }: Plan,
  folds: readonly FoldSizes[],
): Resampling {
  const inflation = varianceInflationOf(folds, samples.ids.length)
  return new Resampling(samples, settings.resamples, random.fork('resamples'), inflation)
}
