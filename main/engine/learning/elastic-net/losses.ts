import { order } from '../../statistics/descriptive'
import type { ClassOutcome, Outcome, SurvivalOutcome } from '../dataset'
import { softmaxRows, weightedLogSum } from '../softmax-rows'
import { vectors } from '../vectors'

export interface Loss {
  readonly outputs: number
  readonly hasIntercept: boolean
  /**
   * The weighted sum of the rows' losses at these scores. For one output, also writes each row's
   * negative slope to `residual` and its second derivative to `curvature`.
   */
  evaluate(
    scores: readonly Float64Array[],
    weights: Float64Array,
    output: number,
    residual: Float64Array,
    curvature: Float64Array,
  ): number
  /** The same for every output at once, where that is quicker than one by one. */
  evaluateAll?(
    scores: readonly Float64Array[],
    weights: Float64Array,
    residuals: readonly Float64Array[],
    curvatures: readonly Float64Array[],
  ): number
}

/** A loss at some scores, with its negative slopes and its curvatures by output and then by row. */
export interface Residuals {
  readonly value: number
  readonly residuals: readonly Float64Array[]
  readonly curvatures: readonly Float64Array[]
}

export function residualsOf(
  loss: Loss,
  scores: readonly Float64Array[],
  weights: Float64Array,
  residuals: readonly Float64Array[] = vectors(loss.outputs, weights.length),
  curvatures: readonly Float64Array[] = vectors(loss.outputs, weights.length),
): Residuals {
  const value =
    loss.evaluateAll?.(scores, weights, residuals, curvatures) ??
    residuals.map((own, k) => loss.evaluate(scores, weights, k, own, curvatures[k]))[0]
  return { value, residuals, curvatures }
}

/** Keeps Newton steps finite when a fitted probability is almost 0 or 1. */
const MIN_VARIANCE = 1e-6
/**
 * A column that orders the events perfectly would make the risks infinite, so risks beyond this are
 * penalised.
 */
const LARGEST_RISK = 100

/** Half the squared error of each target. */
export function squaredLoss(targets: readonly Float64Array[]): Loss {
  return {
    outputs: targets.length,
    hasIntercept: true,
    evaluate(scores, weights, output, residual, curvature) {
      let loss = 0
      for (let k = 0; k < targets.length; k++) {
        const target = targets[k]
        const score = scores[k]
        for (let row = 0; row < weights.length; row++) {
          const error = target[row] - score[row]
          loss += weights[row] * error * error
          if (k === output) residual[row] = weights[row] * error
        }
      }
      curvature.set(weights)
      return loss / 2
    },
  }
}

function binomialLoss(labels: Int32Array): Loss {
  const totals = new Float64Array(labels.length)
  return {
    outputs: 1,
    hasIntercept: true,
    evaluate(scores, weights, _output, residual, curvature) {
      const score = scores[0]
      let loss = 0
      for (let row = 0; row < weights.length; row++) {
        if (weights[row] === 0) {
          residual[row] = curvature[row] = 0
          continue
        }
        const sign = 2 * labels[row] - 1
        const margin = sign * score[row]
        const odds = Math.exp(-Math.abs(margin))
        const wrong = (margin > 0 ? odds : 1) / (totals[row] = 1 + odds)
        loss -= weights[row] * Math.min(margin, 0)
        residual[row] = weights[row] * sign * wrong
        curvature[row] = weights[row] * Math.max(wrong * (1 - wrong), MIN_VARIANCE)
      }
      return loss + weightedLogSum(totals, weights)
    },
  }
}

/** One log odds for two classes; otherwise a softmax score for each. */
export function logLoss({ classes, labels }: ClassOutcome): Loss {
  if (classes.length === 2) return binomialLoss(labels)
  /** Writes the slopes and curvatures of as many outputs as are given, from `first` on. */
  function evaluateFrom(
    first: number,
    scores: readonly Float64Array[],
    weights: Float64Array,
    residuals: readonly Float64Array[],
    curvatures: readonly Float64Array[],
  ): number {
    const { probabilities, tops, totals } = softmaxRows(scores)
    let loss = weightedLogSum(totals, weights)
    for (let row = 0; row < weights.length; row++)
      loss += weights[row] * (tops[row] - scores[labels[row]][row])
    for (let n = 0, k = first; n < residuals.length; n++, k++) {
      const p = probabilities[k]
      const residual = residuals[n]
      const curvature = curvatures[n]
      for (let row = 0; row < weights.length; row++) {
        residual[row] = weights[row] * (Number(labels[row] === k) - p[row])
        curvature[row] = weights[row] * Math.max(p[row] * (1 - p[row]), MIN_VARIANCE)
      }
    }
    return loss
  }
  return {
    outputs: classes.length,
    hasIntercept: true,
    evaluate: (scores, weights, output, residual, curvature) =>
      evaluateFrom(output, scores, weights, [residual], [curvature]),
    evaluateAll: (scores, weights, residuals, curvatures) =>
      evaluateFrom(0, scores, weights, residuals, curvatures),
  }
}

/** Cox's negative log partial likelihood, with Breslow's treatment of ties. */
export function coxLoss({ days, events }: SurvivalOutcome): Loss {
  const byTime = order(days)
  const exposure = new Float64Array(days.length)
  /** The hazard's jump, at the first of the rows that share a day. */
  const jumps = new Float64Array(days.length)
  /** At the same places: the weight of the day's events, and the exposure of all who were at risk. */
  const [failures, atRisk] = vectors(2, days.length)
  return {
    outputs: 1,
    hasIntercept: false,
    evaluate(scores, weights, _output, residual, curvature) {
      const score = scores[0]
      let loss = 0
      let exposed = 0
      let failed = 0
      for (let i = byTime.length - 1; i >= 0; i--) {
        const row = byTime[i]
        const risk = Math.max(-LARGEST_RISK, Math.min(score[row], LARGEST_RISK))
        exposed += exposure[i] = weights[row] && weights[row] * Math.exp(risk)
        failed += weights[row] * events[row]
        loss += weights[row] * (Math.abs(score[row] - risk) - events[row] * risk)
        jumps[i] = failures[i] = 0
        if (failed === 0 || (i > 0 && days[byTime[i - 1]] === days[row])) continue
        failures[i] = failed
        atRisk[i] = exposed
        jumps[i] = failed / exposed
        failed = 0
      }
      let hazard = 0
      for (let i = 0; i < byTime.length; i++) {
        const row = byTime[i]
        hazard += jumps[i]
        // The expected events bound the whole Hessian, where its diagonal alone would overshoot.
        curvature[row] = exposure[i] * hazard
        residual[row] = weights[row] * events[row] - curvature[row]
      }
      return loss + weightedLogSum(atRisk, failures)
    },
  }
}

export function lossOf(outcome: Outcome): Loss {
  return outcome.kind === 'classes' ? logLoss(outcome) : coxLoss(outcome)
}
