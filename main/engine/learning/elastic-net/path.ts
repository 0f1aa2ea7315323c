import * as z from 'zod'
import { argMax, sum, variance } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { type Fold, patientFolds } from '../../validation/splitting/folds'
import { takeOutcome } from '../dataset'
import type { Fitting } from '../entries'
import { classTotals, isInformative, type Training } from '../training'
import { range } from '../vectors'
import { Design } from './design'
import type { Loss } from './losses'
import { ridgeCoefficients } from './ridge'
import { Solver } from './solver'

export const PATH_TOLERANCE = 1e-7
const CHOSEN_TOLERANCE = 1e-10
const FIXED_TOLERANCE = 1e-18
/** The search ends once the penalty has fallen by this factor without a better held-out loss. */
const PATIENCE = 3

export const penaltyParams = {
  penalty: z
    .union([z.literal('auto'), z.number().positive()])
    .default('auto')
    .describe(
      'The penalty λ, for standardised features. "auto" chooses it in inner folds. The C of scikit-learn is 1 / (λ × rows).',
    ),
  rule: z
    .enum(['best', 'paired-se', 'one-se'])
    .default('best')
    .describe(
      'How the penalty is chosen. "best" has the lowest held-out loss. "one-se" is the largest penalty within one standard error of that loss, as in glmnet, and keeps the fewest features. "paired-se" uses the standard error of the difference between the two losses.',
    ),
  folds: z.int().min(2).max(20).default(5).describe('The number of inner folds.'),
  pathLength: z.int().min(2).max(1000).default(30).describe('The number of penalties to try.'),
  pathRatio: z
    .number()
    .min(1e-6)
    .max(0.9)
    .default(0.01)
    .describe(
      'The smallest penalty to try, as a share of the LASSO penalty that keeps no feature.',
    ),
}

export function l1RatioParam(usual: number): z.ZodDefault<z.ZodNumber> {
  return z
    .number()
    .min(0)
    .max(1)
    .default(usual)
    .describe('From 0 for ridge, which keeps every feature, to 1 for LASSO, which keeps few.')
}

type Penalty = z.infer<z.ZodObject<typeof penaltyParams>> & { readonly l1Ratio: number }

const lasso: Penalty = { ...z.object(penaltyParams).parse({}), l1Ratio: 1 }

export interface LinearFit {
  readonly intercepts: number[]
  /** By output, then by column, in the columns' own units. */
  readonly weights: number[][]
}

/**
 * The penalties, falling geometrically from the penalty that keeps no feature. `solver` must still
 * be at its initial solution.
 */
export function penaltyPath(
  solver: Solver,
  { l1Ratio, pathLength, pathRatio }: Pick<Penalty, 'l1Ratio' | 'pathLength' | 'pathRatio'>,
): number[] {
  const slope = solver.steepestSlope()
  if (slope < 1e-12) return []
  const first = ((1 + 1e-6) * slope) / Math.max(l1Ratio, 0.01)
  return range(pathLength).map(
    (i) => first * ((pathRatio * slope) / first) ** (i / (pathLength - 1)),
  )
}

function holdsEveryOutcome({ outcome }: Training, rows: Int32Array): boolean {
  const part = takeOutcome(outcome, rows)
  return isInformative(part) && (part.kind === 'survival' || !classTotals(part).includes(0))
}

/** The folds whose training rows can be learned from, each with a weight of 0 for its held-out rows. */
export function innerFolds(
  training: Training,
  count: number,
  random: Random,
): (Fold & { weights: Float64Array })[] {
  return patientFolds(training, count, random)
    .filter((fold) => holdsEveryOutcome(training, fold.training))
    .map((fold) => {
      const weights = training.weights.slice()
      for (const row of fold.heldOut) weights[row] = 0
      return { ...fold, weights }
    })
}

/** How many of the penalties to follow, judged by held-out loss. */
function crossValidate(
  training: Training,
  design: Design,
  loss: Loss,
  penalties: readonly number[],
  { folds, rule, l1Ratio }: Penalty,
  { random, note }: Fitting,
): number {
  const solvers = innerFolds(training, folds, random).map(
    ({ weights }) => new Solver(design, loss, weights, l1Ratio),
  )
  if (solvers.length < 2) {
    note('There are too few patients to choose a penalty, so no feature was let in.')
    return 0
  }
  const losses: number[][] = []
  const merits: number[] = []
  for (const penalty of penalties) {
    // The loss of all rows minus the loss of the training rows. For Cox, this is the measure of
    // Verweij and van Houwelingen (1993).
    const heldOut = solvers.map((solver) => {
      solver.solve(penalty, PATH_TOLERANCE)
      const { residual, curvature } = design
      return loss.evaluate(solver.scores, training.weights, 0, residual, curvature) - solver.loss
    })
    losses.push(heldOut)
    merits.push(Number.isFinite(sum(heldOut)) ? -sum(heldOut) : -Infinity)
    if (penalty * PATIENCE < penalties[argMax(merits)] * Math.min(l1Ratio * 10, 1)) break
  }
  const best = argMax(merits)
  const isNearBest = (own: readonly number[], i: number): boolean => {
    const varying =
      rule === 'one-se' ? losses[best] : own.map((loss, fold) => loss - losses[best][fold])
    return i === best || merits[best] - merits[i] <= Math.sqrt(variance(varying) * own.length)
  }
  return (rule === 'best' ? best : losses.findIndex(isNearBest)) + 1
}

/** The LASSO of least held-out loss, among those that keep no more than `maxFeatures`. */
export function fitSparse(
  training: Training,
  loss: Loss,
  maxFeatures: number,
  fitting: Fitting,
): LinearFit {
  const design = new Design(training.columns, training.rowCount)
  const solver = new Solver(design, loss, training.weights, 1)
  const path = penaltyPath(solver, lasso)
  const fits = [linearFitOf(solver, design)]
  for (const penalty of path) {
    solver.solve(penalty, PATH_TOLERANCE)
    if (solver.featureCount() > maxFeatures) break
    fits.push(linearFitOf(solver, design))
  }
  const allowed = path.slice(0, fits.length - 1)
  return fits[
    allowed.length > 0 ? crossValidate(training, design, loss, allowed, lasso, fitting) : 0
  ]
}

/** Covariates are not penalised, beyond their weak prior. */
export function fitElasticNet(
  training: Training,
  loss: Loss,
  params: Penalty,
  fitting: Fitting,
): LinearFit {
  const design = new Design(training.columns, training.rowCount)
  const { penalty } = params
  if (penalty !== 'auto' && params.l1Ratio === 0) {
    const coefficients = ridgeCoefficients(design, loss, training.weights, penalty, FIXED_TOLERANCE)
    return linearFitOf({ coefficients }, design)
  }
  const solver = new Solver(design, loss, training.weights, params.l1Ratio)
  const path = penaltyPath(solver, params)
  if (penalty !== 'auto') {
    for (const larger of path.filter((value) => value > penalty))
      solver.solve(larger, PATH_TOLERANCE)
    solver.solve(penalty, FIXED_TOLERANCE)
  } else if (path.length > 0) {
    const length = crossValidate(training, design, loss, path, params, fitting)
    for (let i = 0; i < length; i++)
      solver.solve(path[i], i < length - 1 ? PATH_TOLERANCE : CHOSEN_TOLERANCE)
  }
  return linearFitOf(solver, design)
}

/** The solver's present solution. */
export function linearFitOf(
  solver: Pick<Solver, 'coefficients'>,
  { means, sds }: Design,
): LinearFit {
  const weights = solver.coefficients.map((beta) => range(sds.length).map((j) => beta[j] / sds[j]))
  const intercepts = weights.map((row, output) =>
    row.reduce(
      (rest, weight, j) => rest - weight * means[j],
      solver.coefficients[output][row.length],
    ),
  )
  return { intercepts, weights }
}
