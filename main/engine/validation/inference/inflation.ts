import { sum } from '../../statistics/descriptive'
import { type Choice, entryOf } from '../../table'
import type { FoldResult } from '../fitting/run-fold'
import { schemes } from '../splitting/schemes'
import type { Estimate, Scores } from '../scoring/scores'

type FoldSizes = Pick<FoldResult, 'samples' | 'trainingSamples'>

/** Each of two patients also trains the other's model, which on pure noise up to doubles the variance. */
export const mostInflation = 2

/** The ratio of held-out to training samples. */
export function overlapOf(folds: readonly FoldSizes[]): number {
  return (
    sum(folds.map(({ samples }) => samples.length)) / sum(folds.map((fold) => fold.trainingSamples))
  )
}

/**
 * Resampling holds the fitted models fixed, and so gives a score about the variance of one fold's
 * times that fold's share of the tested samples. Where training sets overlap, Nadeau and Bengio (2003)
 * put it at one fold's times (1 / folds + overlap). This is the second over the first.
 */
export function varianceInflationOf(scheme: Choice, folds: readonly FoldSizes[]): number {
  if (folds.length < 2 || entryOf(schemes, scheme.use).isWideEnough) return 1
  const tested = folds.flatMap(({ samples }) => samples)
  const share = tested.length / folds.length / new Set(tested).size
  return Math.min(Math.max((1 / folds.length + overlapOf(folds)) / share, 1), mostInflation)
}

/**
 * The variance that training adds is greatest for a model of noise, and a difference has no score
 * interval as its floor. So where either model may be one of noise, it is inflated by the most.
 */
export function inflationOfDifference(scores: readonly Estimate[], inflation: number): number {
  return inflation > 1 && scores.some(({ low }) => low <= 0.5) ? mostInflation : inflation
}

/** The interval of an AUC or a C-index that has so many times the variance. */
export function inflated({ value, low, high }: Estimate, inflation: number): Estimate {
  const stretch = (bound: number): number => value + Math.sqrt(inflation) * (bound - value)
  return { value, low: Math.max(stretch(low), 0), high: Math.min(stretch(high), 1) }
}

export function inflatedScores(scores: Scores, inflation: number): Scores {
  const discrimination = inflated(scores.discrimination, inflation)
  const widen = <Part extends { auc: Estimate | null }>(part: Part): Part => ({
    ...part,
    auc: part.auc && inflated(part.auc, inflation),
  })
  return scores.kind === 'classes'
    ? { ...scores, discrimination, classes: scores.classes.map(widen) }
    : { ...scores, discrimination, horizons: scores.horizons.map(widen) }
}
