import type { FinalFit } from '../fitting/final-fit'
import type { FoldResult } from '../fitting/run-fold'
import { resamplingOf } from '../inference/inflation'
import { isPooled, type Plan } from '../plan'
import type { Signature } from '../results'
import { blocksOf } from '../scoring/evaluation'
import { forecastScores } from '../scoring/forecast-scores'
import { rankingOf } from '../scoring/ranking'

/** The signature fitted to all patients, with the held-out performance of the folds' signatures. */
export function summariseSignature(
  plan: Plan,
  { arm, selected, explanation, formula }: FinalFit['signature'],
  folds: readonly FoldResult[],
): Signature {
  const blocks = blocksOf(
    folds.map(({ samples, signature }) => ({ samples, predictions: signature?.predictions ?? [] })),
    { pooled: isPooled(plan, 0) },
  )
  const shareOf = (name: string): number =>
    folds.filter(({ signature }) => signature?.selected.includes(name)).length / folds.length
  const resampling = resamplingOf(plan, folds)
  return {
    arm,
    discrimination: rankingOf(blocks, resampling).estimate,
    features: selected.map((name) => ({ name, share: shareOf(name) })),
    explanation,
    formula,
    calibration: forecastScores(blocks, resampling, plan.settings.horizonsDays).map(
      ({ class: name, day, observed, predicted, slope, brier }) => ({
        class: name,
        day,
        observed,
        predicted,
        slope,
        brier,
      }),
    ),
  }
}
