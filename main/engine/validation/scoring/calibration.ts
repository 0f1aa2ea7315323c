import { order, sum } from '../../statistics/descriptive'
import { fitLogistic } from '../../statistics/logistic-regression'
import type { Resampling } from '../inference/resampling'
import type { Calibration, NetBenefit } from './scores'

/** Predicted probabilities of a yes-or-no outcome, by sample. A weight of 0 leaves a sample out. */
export interface Forecast {
  readonly probabilities: Float64Array
  readonly positive: Uint8Array
  readonly weights: Float64Array
}

const thresholds = Array.from({ length: 19 }, (_, i) => (i + 1) / 20)
const mostBins = 10
const samplesPerBin = 15

/** Kept within ±7, since a tree can give a probability of 0 or 1. */
export const logOddsOf = (p: number): number => Math.max(-7, Math.min(7, Math.log(p / (1 - p))))

/**
 * The slope of a logistic regression of the outcome on the predicted log odds. Null if it has no
 * finite value.
 */
export function calibrationSlope({
  probabilities,
  positive,
  weights,
}: Forecast): { slope: number; standardError: number } | null {
  const fit = fitLogistic([probabilities.map(logOddsOf)], positive, { weights })
  const [[slope], [standardError]] = [fit.coefficients, fit.standardErrors]
  return fit.converged && Number.isFinite(standardError) ? { slope, standardError } : null
}

export function calibrationOf(forecast: Forecast, resampling: Resampling): Calibration {
  const { probabilities, positive, weights } = forecast
  const known = [...order(probabilities)].filter((i) => weights[i] > 0)
  const weightedMean = (members: readonly number[], values: ArrayLike<number>): number =>
    sum(members.map((i) => weights[i] * values[i])) / sum(members.map((i) => weights[i]))

  const count = Math.max(2, Math.min(mostBins, Math.floor(known.length / samplesPerBin)))
  const groups: number[][] = []
  known.forEach((sample, place) => {
    const tied = place > 0 && probabilities[sample] === probabilities[known[place - 1]]
    if (!tied && place >= (groups.length * known.length) / count) groups.push([])
    groups[groups.length - 1].push(sample)
  })
  const bins = groups.map((members) => {
    const value = weightedMean(members, positive)
    const patients = new Set(members.map((i) => resampling.samples.patients[i])).size
    const observed = { value, ...resampling.shareInterval(value, patients) }
    return { predicted: weightedMean(members, probabilities), observed, samples: members.length }
  })
  const offset = weightedMean(known, positive) - weightedMean(known, probabilities)
  return { bins, offset, slope: calibrationSlope(forecast)?.slope ?? null }
}

/** Vickers and Elkin's net benefit of acting on every probability at or above a threshold. */
export function decisionCurveOf(
  { probabilities, positive, weights }: Forecast,
  resampling: Resampling,
): NetBenefit[] {
  const benefits = thresholds.map((threshold) =>
    weights.map((w, i) => w * (positive[i] ? 1 : -threshold / (1 - threshold))),
  )
  const acted = thresholds.map((threshold, t) =>
    benefits[t].map((benefit, i) => (probabilities[i] >= threshold ? benefit : 0)),
  )
  return resampling.ratios(acted, weights).map((draws, t) => ({
    threshold: thresholds[t],
    model: resampling.estimate(draws, undefined, -Infinity),
    treatAll: sum(benefits[t]) / sum(weights),
  }))
}
