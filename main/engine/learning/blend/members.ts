import { sum } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { select } from '../../statistics/selection'
import { type Column, takeNumbers } from '../dataset'
import { Design } from '../elastic-net/design'
import { type Loss, type Residuals, residualsOf } from '../elastic-net/losses'
import { type LinearFit, linearFitOf } from '../elastic-net/path'
import { Solver } from '../elastic-net/solver'
import { forestScoresAt } from '../models/trees'
import { valuesOf } from '../training'
import { type ExtraTrees, growExtraTrees } from '../trees/extra-trees'
import { addScaled, dot, range } from '../vectors'

/** A loose tolerance is several times faster, and is enough because the solutions are averaged. */
const TOLERANCE = 1e-5
/** The ridge's prior: together, the features explain about as much as is left unexplained. */
const RIDGE = 0.7
const L1_RATIO = 0.5

/** The rows that one fit learns from. All the other rows have a weight of 0. */
export interface Task {
  readonly covariates: readonly Column[]
  /** After `soften`. */
  readonly features: readonly Column[]
  /** By feature: the standard deviation of its softened values. */
  readonly spreads: readonly number[]
  readonly loss: Loss
  readonly weights: Float64Array
  readonly rows: Int32Array
  /** The rows whose increments are wanted. */
  readonly scored: Int32Array
}

/** Scores are by output, and then by row. */
type Scores = readonly Float64Array[]

export interface Regression extends LinearFit {
  readonly scores: Scores
}

export interface Members {
  /** The model of the covariates alone. Every member starts from it. */
  readonly reference: Regression & Residuals
  /** The places in `features` of those that passed the screen. */
  readonly kept: readonly number[]
  /** Ridge, elastic net and sparse elastic net. Their columns are the covariates, then the kept features. */
  readonly regressions: readonly Regression[]
  /** Their columns are the kept features. */
  readonly forest: ExtraTrees
  /** For each regression and then the forest: what it adds to the reference's scores of the scored rows. */
  readonly increments: readonly Scores[]
}

function regressionOf(solver: Solver, design: Design): Regression {
  return { ...linearFitOf(solver, design), scores: solver.scores.map((own) => own.slice()) }
}

export function fitReference({
  covariates,
  loss,
  weights,
}: Pick<Task, 'covariates' | 'loss' | 'weights'>): Members['reference'] {
  const design = new Design(covariates, weights.length)
  const regression = regressionOf(new Solver(design, loss, weights, 0), design)
  return { ...regression, ...residualsOf(loss, regression.scores, weights) }
}

/** Sure independence screening (Fan and Lv, 2008), by correlation with the reference's residuals. */
function screen({ features, spreads }: Task, { residuals }: Residuals, count: number): number[] {
  if (features.length <= count) return range(features.length)
  const strengths = new Float64Array(features.length)
  for (const residual of residuals)
    for (let j = 0; j < features.length; j++)
      strengths[j] += (dot(features[j].values, residual) / (spreads[j] || 1)) ** 2
  const least = select(strengths.slice(), features.length - count)
  // Of the features that tie for the last places, the first are kept.
  let ties = count
  for (const strength of strengths) if (strength > least) ties--
  return range(features.length).filter(
    (j) => strengths[j] > least || (strengths[j] === least && ties-- > 0),
  )
}

/**
 * The penalties follow from the size of the table and are not tuned: with a hundred patients, a
 * penalty that inner folds choose is mostly chosen by chance.
 */
function fitRegressions(
  task: Task,
  kept: readonly Column[],
  { curvatures }: Residuals,
): Regression[] {
  const { covariates, features, loss, weights, rows } = task
  const design = new Design([...covariates, ...kept], weights.length)
  const curvature = sum(curvatures.map(sum)) / curvatures.length / sum(weights)
  const ridge = new Solver(design, loss, weights, 0)
  ridge.solve((RIDGE * curvature * kept.length) / rows.length, TOLERANCE)

  const net = new Solver(design, loss, weights, L1_RATIO)
  const steepest = net.steepestSlope()
  /** The standard deviation of the slope of a feature that is pure noise. */
  const noise = Math.sqrt(curvature / rows.length)
  const [sparse, moderate] = [
    // The universal threshold (Donoho and Johnstone, 1994), which hardly any noise passes.
    Math.min(0.6 * steepest, noise * Math.sqrt(2 * Math.log(features.length + 1))),
    Math.min(0.2 * steepest, noise),
  ].map((l1) => {
    if (l1 > 0) net.solve(l1 / L1_RATIO, TOLERANCE)
    return regressionOf(net, design)
  })
  return [regressionOf(ridge, design), moderate, sparse]
}

export function fitMembers(
  task: Task,
  sizes: { readonly features: number; readonly trees: number },
  random: Random,
): Members {
  const reference = fitReference(task)
  const kept = screen(task, reference, sizes.features)
  const columns = kept.map((j) => task.features[j])
  const regressions = fitRegressions(task, columns, reference)
  const values = valuesOf({ columns })
  const forest = growExtraTrees(values, reference, task.rows, sizes.trees, random)
  const { scored } = task
  const increments: Scores[] = regressions.map(({ scores }) =>
    scores.map((own, k) => {
      const increment = takeNumbers(own, scored)
      addScaled(increment, -1, takeNumbers(reference.scores[k], scored))
      return increment
    }),
  )
  const mean = { base: reference.scores.map(() => 0), rate: 1 / sizes.trees, trees: forest.trees }
  increments.push(forestScoresAt(mean, values, scored))
  return { reference, kept, regressions, forest, increments }
}
