import { sum } from '../../statistics/descriptive'
import { normalTwoSided } from '../../statistics/normal'
import { type Loss, residualsOf } from '../elastic-net/losses'
import { minimise } from '../minimise'
import { addScaled, dot, softmax, vectors } from '../vectors'
import type { Members } from './members'

/** The prior weights of the ridge, the elastic net, the sparse elastic net and the trees. */
const PRIOR_SHARES = [0.3, 0.3, 0.15, 0.25]
/** Inner folds rank the members noisily, so their log likelihoods are multiplied by this. */
const TEMPERING = 0.5
/**
 * The maximum log odds in favour of the best member, so that members that are nearly as good keep
 * some weight.
 */
const MAX_EVIDENCE = 6
/** The slope's prior is 0 or half-normal with this scale, at even odds. */
const SLOPE_SCALE = 2

type Scores = readonly Float64Array[]

export interface Stack {
  /** By member: the multiplier of what it adds to the reference. */
  readonly multipliers: readonly number[]
  /** By output: what is added to the reference's intercept. */
  readonly shifts: readonly number[]
  /** Whether the features helped the held-out patients by more than one standard error. */
  readonly isSupported: boolean
  /** The blend's scores for the rows, each from members that had not seen it. */
  readonly heldOutScores: Scores
}

export interface Evidence {
  readonly loss: Loss
  readonly weights: Float64Array
  readonly reference: Members['reference']
  /** By member: what it added to each row's scores when that row was held out. */
  readonly increments: readonly Scores[]
  /**
   * The number of patients divided by the number of rows, because one patient's rows are not
   * independent.
   */
  readonly independence: number
}

/** The score and the information, at the reference, for a multiplier of an increment. */
function scoreTest(
  { reference }: Evidence,
  increment: Scores,
): [score: number, information: number] {
  let [score, information] = [0, 0]
  increment.forEach((values, k) => {
    const curvature = reference.curvatures[k]
    const centre = dot(values, curvature) / sum(curvature)
    score += dot(values, reference.residuals[k])
    for (let row = 0; row < values.length; row++)
      information += curvature[row] * (values[row] - centre) ** 2
  })
  return [score, information]
}

/**
 * The members' weights. They stay near the prior unless the held-out patients clearly favour a
 * member. Weights apply to the spread of the scores, so stronger shrinkage does not lower a
 * member's influence.
 */
function memberWeights(evidence: Evidence): Float64Array {
  const tests = evidence.increments.map((increment) => scoreTest(evidence, increment))
  const gains = tests.map(([score, information]) =>
    score > 0 && information > 0 ? (evidence.independence * score ** 2) / (2 * information) : 0,
  )
  const tempering = Math.min(TEMPERING, MAX_EVIDENCE / Math.max(...gains))
  const shares = Float64Array.from(gains, (gain, m) => Math.log(PRIOR_SHARES[m]) + tempering * gain)
  softmax(shares)
  const spreads = Float64Array.from(tests, ([, information]) => Math.sqrt(information))
  const usual = dot(shares, spreads)
  return shares.map((share, m) => (spreads[m] > 1e-3 * usual ? (share * usual) / spreads[m] : 0))
}

interface Calibration {
  readonly slope: number
  readonly shifts: number[]
  readonly scores: Scores
  readonly objective: number
}

/** Regresses the outcome on the reference's scores + slope × increment + a shift for each output. */
function calibrate(evidence: Evidence, increment: Scores, fixedSlope?: number): Calibration {
  const { loss, weights, reference, independence } = evidence
  const scores = vectors(loss.outputs, weights.length)
  // A point is the slope, and then the shifts.
  const objectiveAt = (point: Float64Array, gradient: Float64Array): number => {
    const slope = point[0]
    scores.forEach((own, k) => {
      own.fill(point[k + 1])
      addScaled(own, 1, reference.scores[k])
      addScaled(own, slope, increment[k])
    })
    const { value, residuals } = residualsOf(loss, scores, weights)
    gradient[0] = slope / SLOPE_SCALE ** 2
    residuals.forEach((residual, k) => {
      gradient[0] -= independence * dot(residual, increment[k])
      gradient[k + 1] = loss.hasIntercept ? -independence * sum(residual) : 0
    })
    if (fixedSlope !== undefined) gradient[0] = 0
    return independence * value + (slope / SLOPE_SCALE) ** 2 / 2
  }
  const start = new Float64Array(loss.outputs + 1).fill(fixedSlope ?? 0, 0, 1)
  const best = minimise(objectiveAt, start, 100, 1e-3)
  const objective = objectiveAt(best, new Float64Array(best.length))
  return { slope: best[0], shifts: Array.from(best.subarray(1)), scores, objective }
}

/**
 * The posterior mean of the slope, by Laplace's approximation about its most probable value. It is
 * always positive, is near 0 for features that are noise, and is near the estimate for clear ones.
 */
function shrunkenSlope(estimate: number, z: number, standardError: number): number {
  const tail = normalTwoSided(z) / 2
  const positive = z < 0 ? tail : 1 - tail
  const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI)
  const oddsAgainst = (SLOPE_SCALE * Math.sqrt(Math.PI / 2) * density) / (standardError * positive)
  const centre = z > 0 ? estimate : z * standardError
  return (centre + (standardError * density) / positive) / (1 + oddsAgainst)
}

/** Weighs the members, and calibrates their mean, by what they predicted for held-out patients. */
export function stack(evidence: Evidence): Stack {
  const { loss, weights, increments, independence } = evidence
  const shares = memberWeights(evidence)
  const mean = vectors(loss.outputs, weights.length)
  increments.forEach((increment, member) =>
    mean.forEach((to, k) => addScaled(to, shares[member], increment[k])),
  )

  const free = calibrate(evidence, mean)
  const [, information] = scoreTest(evidence, mean)
  const gain = Math.max(independence * evidence.reference.value - free.objective, 0)
  // Far below this, the normal distribution's tail underflows.
  const z = Math.max(Math.sign(free.slope) * Math.sqrt(2 * gain), -20)
  const slope = shrunkenSlope(
    free.slope,
    z,
    (independence * information + SLOPE_SCALE ** -2) ** -0.5,
  )
  const { shifts, scores } = calibrate(evidence, mean, slope)
  return {
    multipliers: Array.from(shares, (share) => slope * share),
    shifts,
    isSupported: z > 1,
    heldOutScores: scores,
  }
}
