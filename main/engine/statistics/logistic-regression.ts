import type { Numbers } from './descriptive'
import { maximiseLikelihood, type NewtonPoint } from './newton'

interface LogisticOptions {
  readonly weights?: Numbers
  /** For each column, λ of a penalty λβ²/2 on the summed log likelihood. */
  readonly ridge?: Numbers
}

export interface LogisticFit {
  /**
   * By column, without the intercept. A column that is collinear with earlier ones gets 0 and an
   * infinite standard error.
   */
  readonly coefficients: Float64Array
  readonly standardErrors: Float64Array
  /** False where the columns separate the outcomes, so that some coefficient has no finite value. */
  readonly converged: boolean
}

/** The gradient of the log likelihood, and the lower triangle of its information. The intercept is first. */
function derivativesAt(
  beta: Float64Array,
  columns: readonly Numbers[],
  positive: Numbers,
  { weights, ridge }: LogisticOptions,
): NewtonPoint {
  const size = beta.length
  const score = new Float64Array(size)
  const information = new Float64Array(size * size)
  const row = new Float64Array(size).fill(1)
  for (let i = 0; i < positive.length; i++) {
    let logOdds = beta[0]
    for (let j = 1; j < size; j++) logOdds += beta[j] * (row[j] = columns[j - 1][i])
    const p = 1 / (1 + Math.exp(-logOdds))
    const weight = weights?.[i] ?? 1
    for (let j = 0; j < size; j++) {
      score[j] += weight * (positive[i] - p) * row[j]
      for (let k = 0; k <= j; k++)
        information[j * size + k] += weight * p * (1 - p) * row[j] * row[k]
    }
  }
  for (let j = 1; ridge && j < size; j++) {
    score[j] -= ridge[j - 1] * beta[j]
    information[j * size + j] += ridge[j - 1]
  }
  return { beta, score, information }
}

/** Logistic regression with an intercept, by Newton's method, for a few columns. */
export function fitLogistic(
  columns: readonly Numbers[],
  positive: Numbers,
  options: LogisticOptions = {},
): LogisticFit {
  const evaluate = (beta: Float64Array): NewtonPoint =>
    derivativesAt(beta, columns, positive, options)
  const { point, standardErrors, converged } = maximiseLikelihood(
    evaluate(new Float64Array(columns.length + 1)),
    ({ beta }, step) => evaluate(beta.map((b, j) => b + step[j])),
    { maxSteps: 25, tolerance: 1e-12 },
  )
  return { coefficients: point.beta.slice(1), standardErrors: standardErrors.slice(1), converged }
}
