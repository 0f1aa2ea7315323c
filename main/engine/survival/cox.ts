import { mean, type Numbers } from '../statistics/descriptive'
import { normalTwoSided } from '../statistics/normal'
import { maximiseLikelihood, type NewtonPoint } from '../statistics/newton'
import { quadraticForm } from '../statistics/symmetric-inverse'
import { type CoxData, linearPredictor, PartialLikelihood, type Ties } from './partial-likelihood'
import { exitsOf, type Survival } from './survival'

export interface CoxOptions {
  /** Efron's by default. */
  readonly ties?: Ties
  readonly weights?: Numbers
  /** For each column, λ of a penalty λβ²/2 on the summed log likelihood. */
  readonly ridge?: Numbers
}

export interface CoxFit {
  /**
   * A constant column, or one that is collinear with earlier ones, gets 0 and an infinite standard
   * error.
   */
  readonly coefficients: Float64Array
  readonly standardErrors: Float64Array
  /** Wald's, two-sided. */
  readonly pValues: Float64Array
  readonly nullLogLikelihood: number
  readonly logLikelihood: number
  /** The three tests of all coefficients at once: χ² on `df` degrees of freedom. */
  readonly likelihoodRatio: number
  readonly wald: number
  readonly score: number
  readonly df: number
  /** False where a column orders the events perfectly, so that its coefficient has no finite value. */
  readonly converged: boolean
}

interface Point extends NewtonPoint {
  logLikelihood: number
}

const mostHalvings = 20

export function coxData(
  columns: readonly Numbers[],
  survival: Survival,
  options: CoxOptions = {},
): CoxData {
  const centred = columns.map((column) => {
    // Shifting by the first value makes a constant column exactly zero.
    const shifted = new Float64Array(column).map((value) => value - column[0])
    const centre = mean(shifted)
    return shifted.map((value) => value - centre)
  })
  const { ties = 'efron', weights } = options
  return { columns: centred, exits: exitsOf(survival), ties, weights }
}

/** Cox's proportional-hazards regression by Newton's method with step halving. */
export function fitCox(
  columns: readonly Numbers[],
  survival: Survival,
  options: CoxOptions = {},
): CoxFit {
  const p = columns.length
  const data = coxData(columns, survival, options)
  const evaluate = (beta: Float64Array): Point => {
    const likelihood = new PartialLikelihood(
      data,
      linearPredictor(data.columns, beta, survival.days.length),
    )
    const score = Float64Array.from(data.columns, (column) => likelihood.score(column))
    const information = likelihood.information(data.columns)
    const point: Point = { beta, logLikelihood: likelihood.logLikelihood, score, information }
    for (let j = 0; options.ridge && j < p; j++) {
      point.logLikelihood -= (options.ridge[j] * beta[j] ** 2) / 2
      score[j] -= options.ridge[j] * beta[j]
      information[j * p + j] += options.ridge[j]
    }
    return point
  }

  const takeStep = (from: Point, step: ArrayLike<number>): Point | null => {
    const floor = from.logLikelihood - 1e-12 * Math.abs(from.logLikelihood)
    for (let halvings = 0; halvings <= mostHalvings; halvings++) {
      const next = evaluate(from.beta.map((b, j) => b + step[j] / 2 ** halvings))
      if (next.logLikelihood >= floor && Number.isFinite(next.logLikelihood)) return next
    }
    return null
  }

  const start = evaluate(new Float64Array(p))
  const { point, standardErrors, startInverse, converged } = maximiseLikelihood(start, takeStep, {
    maxSteps: 30,
    tolerance: 1e-10,
  })
  return {
    coefficients: point.beta,
    standardErrors,
    pValues: point.beta.map((b, j) => normalTwoSided(b / standardErrors[j])),
    nullLogLikelihood: start.logLikelihood,
    logLikelihood: point.logLikelihood,
    likelihoodRatio: 2 * (point.logLikelihood - start.logLikelihood),
    wald: quadraticForm(point.information, point.beta),
    score: quadraticForm(startInverse.values, start.score),
    df: startInverse.rank,
    converged,
  }
}

/** Breslow's cumulative hazard at each event day, for a case whose linear predictor is 0. */
export function baselineHazard(
  eta: Numbers,
  survival: Survival,
  weights?: Numbers,
): { days: number[]; cumulativeHazard: number[] } {
  const days: number[] = []
  const hazards: number[] = []
  let atRisk = 0
  for (const { day, events, censored } of exitsOf(survival).reverse()) {
    for (const i of [...events, ...censored]) atRisk += (weights?.[i] ?? 1) * Math.exp(eta[i])
    if (events.length === 0) continue
    days.push(day)
    hazards.push(events.reduce((total, i) => total + (weights?.[i] ?? 1), 0) / atRisk)
  }
  let total = 0
  return { days: days.reverse(), cumulativeHazard: hazards.reverse().map((h) => (total += h)) }
}
