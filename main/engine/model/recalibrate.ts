import type { ClassOutcome, Outcome, SurvivalOutcome } from '../learning/dataset'
import { minimise } from '../learning/minimise'
import { softmax } from '../learning/vectors'
import { mean } from '../statistics/descriptive'
import { baselineHazard, fitCox } from '../survival/cox'
import { stepAt } from '../survival/survival'
import type { Prediction } from '../validation/splitting/samples'

export interface Recalibration {
  /** Multiplies the log probabilities, or the log cumulative hazard. */
  readonly slope: number
  /** For each class, what is added to its log odds against the first. Empty for survival. */
  readonly intercepts: readonly number[]
  readonly predictions: readonly Prediction[]
}

/** A tree can predict a probability of 0. This floor keeps its logarithm finite. */
const leastProbability = 1e-6
/** Beyond this the outcomes are separated, and the likelihood has no maximum. */
const steepestSlope = 20

/** Multinomial logistic regression on the log probabilities, with one slope for all classes. */
function ofClasses(
  { classes, labels }: ClassOutcome,
  predictions: readonly Prediction[],
): Recalibration | null {
  const logs = predictions.map((own) => own.map((p) => Math.log(Math.max(p, leastProbability))))
  // `point` holds the slope, and then the intercepts of all classes but the first.
  const adjusted = (point: Float64Array, own: readonly number[]): Float64Array => {
    const scores = Float64Array.from(own, (log, k) => point[0] * log + (k > 0 ? point[k] : 0))
    softmax(scores)
    return scores
  }
  const loss = (point: Float64Array, gradient: Float64Array): number => {
    gradient.fill(0)
    const losses = logs.map((own, i) => {
      const probabilities = adjusted(point, own)
      probabilities.forEach((p, k) => {
        const residual = (p - Number(k === labels[i])) / logs.length
        gradient[0] += residual * own[k]
        if (k > 0) gradient[k] += residual
      })
      return -Math.log(probabilities[labels[i]])
    })
    return mean(losses)
  }
  const start = Float64Array.from(classes, (_, k) => Number(k === 0))
  const best = minimise(loss, start, 500, 1e-9)
  const separated = loss(best, start) < 1e-6 || Math.abs(best[0]) > steepestSlope
  if (separated || new Set(labels).size < classes.length) return null
  return {
    slope: best[0],
    intercepts: [0, ...best.subarray(1)],
    predictions: logs.map((own) => [...adjusted(best, own)]),
  }
}

/** A Cox model of the log cumulative hazard at the last horizon, with a baseline of its own. */
function ofSurvival(
  survival: SurvivalOutcome,
  predictions: readonly Prediction[],
  horizonsDays: readonly number[],
): Recalibration | null {
  if (horizonsDays.length === 0) return null
  const scores = Float64Array.from(predictions, (own) => {
    const hazard = -Math.log(Math.max(own[horizonsDays.length], Number.MIN_VALUE))
    return Math.log(Math.max(hazard, leastProbability))
  })
  const centre = mean(scores)
  const { coefficients, converged } = fitCox([scores], survival)
  const [slope] = coefficients
  if (!converged || Math.abs(slope) > steepestSlope) return null
  const risks = scores.map((score) => slope * (score - centre))
  const { days, cumulativeHazard } = baselineHazard(risks, survival)
  const baseline = horizonsDays.map((day) => stepAt(days, cumulativeHazard, day, 0))
  return {
    slope,
    intercepts: [],
    predictions: Array.from(risks, (risk) => [
      risk,
      ...baseline.map((hazard) => Math.exp(-hazard * Math.exp(risk))),
    ]),
  }
}

/** Null if the predictions do not vary, or if the fit has no finite solution. */
export function recalibrate(
  outcome: Outcome,
  predictions: readonly Prediction[],
  horizonsDays: readonly number[],
): Recalibration | null {
  if (predictions.every((own) => own.every((value, k) => value === predictions[0][k]))) return null
  return outcome.kind === 'classes'
    ? ofClasses(outcome, predictions)
    : ofSurvival(outcome, predictions, horizonsDays)
}
