import { quantile, sum } from '../../statistics/descriptive'
import { statusOn } from '../../survival/censoring-weights'
import type { Survival } from '../../survival/survival'
import { calibrationOf, decisionCurveOf } from './calibration'
import { aucOf } from './discrimination'
import { narrowestAucInterval, type Ranked } from './ranking'
import { defined, type Resampling } from '../inference/resampling'
import { type Block, meanBySample } from '../splitting/samples'
import type { HorizonScores, SurvivalScores } from './scores'

/** The days by which 10%, 20%, … 90% of the events have happened. */
export function defaultHorizons({ days, events }: Survival): number[] {
  const eventDays = Float64Array.from(days).filter((_, i) => events[i])
  const deciles = Array.from({ length: 9 }, (_, i) => quantile(eventDays, (i + 1) / 10))
  return [...new Set(deciles.map((day) => Math.max(1, Math.round(day))))]
}

/** The index of the middle horizon, which is used where only one can be shown. */
export const middleHorizon = (horizonsDays: readonly number[]): number =>
  (horizonsDays.length - 1) >> 1

/** The integrated Brier score, by the trapezoid rule. */
function meanBrier(horizons: readonly HorizonScores[]): number | null {
  const points = horizons.flatMap(({ day, brier }) => (brier ? [{ day, value: brier.value }] : []))
  if (points.length < 2) return null
  const areas = points
    .slice(1)
    .map(({ day, value }, i) => ((day - points[i].day) * (value + points[i].value)) / 2)
  return sum(areas) / (points[points.length - 1].day - points[0].day)
}

/** Horizons before the first event or beyond all follow-up are left out. */
export function survivalScores(
  survival: Survival,
  blocks: readonly Block[],
  resampling: Resampling,
  discrimination: Ranked,
  horizonsDays: readonly number[],
): SurvivalScores {
  const count = survival.days.length
  const means = meanBySample(blocks, count, (prediction) => prediction)
  const horizons = horizonsDays.flatMap((day, h): HorizonScores[] => {
    const status = statusOn(survival, day)
    const { positive } = status
    const weights = status.weights.map((weight, i) => (means[i] ? weight : 0))
    const [cases, controls] = [1, 0].map((side) =>
      resampling.effectivePatients(weights.map((weight, i) => (positive[i] === side ? weight : 0))),
    )
    if (cases === 0 || controls === 0) return []
    // Uno's cumulative/dynamic AUC and Graf's Brier score, both weighted for censoring.
    const auc = resampling.draw(aucOf(blocks, 0, positive), weights)
    const errors = meanBySample(blocks, count, (own, i) => [(1 - own[1 + h] - positive[i]) ** 2])
    const brier = resampling.squaredError(
      weights.map((weight, i) => weight * (errors[i]?.[0] ?? 0)),
      weights,
    )
    const probabilities = Float64Array.from(means, (own) => 1 - (own?.[1 + h] ?? 1))
    const forecast = { probabilities, positive, weights }
    return [
      {
        day,
        auc: defined(
          resampling.estimate(auc, narrowestAucInterval(auc, resampling, cases, controls)),
        ),
        brier: defined(brier),
        calibration: calibrationOf(forecast, resampling),
        decisionCurve: decisionCurveOf(forecast, resampling),
      },
    ]
  })
  return {
    kind: 'survival',
    discrimination: discrimination.estimate,
    horizons,
    integratedBrier: meanBrier(horizons),
  }
}
