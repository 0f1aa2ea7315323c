import * as z from 'zod'
import { indices } from '../../statistics/descriptive'
import { selectQuantiles } from '../../statistics/selection'
import { assemble } from '../blend/assemble'
import { fitMembers, fitReference, type Task } from '../blend/members'
import { stack } from '../blend/stack'
import { lossOf } from '../elastic-net/losses'
import { innerFolds } from '../elastic-net/path'
import { learner } from '../entries'
import { type Softening, softenedColumns } from '../models/blend'
import { baselineOf } from '../models/hazard'
import { type LinearModel, regressionModel } from '../models/linear'
import { limits } from '../stored'
import { type Training, valuesOf } from '../training'
import { moments, range, vectors } from '../vectors'

/** The interquartile range of the standard normal distribution. */
const NORMAL_IQR = 1.349

/**
 * Scales by the median and quartiles. They are rounded, so that the model stores no patient's exact
 * value.
 */
function softeningOf(values: Float64Array, scratch: Float64Array): Softening {
  scratch.set(values)
  const [lower, median, upper] = selectQuantiles(scratch, [0.25, 0.5, 0.75])
  const spread = (upper - lower) / NORMAL_IQR
  const { sd } = moments(values)
  const unit = Number((spread > 1e-9 * sd ? spread : sd || 1).toPrecision(3))
  return [unit, Math.round((100 * median) / unit) / 100 + 0]
}

/** Logistic or Cox regression on the covariates. Every feature has a weight of 0. */
function fitCovariates(training: Training): LinearModel {
  const { columns, outcome } = training
  const covariates = columns.filter(({ role }) => role === 'covariate')
  const fit = fitReference({ covariates, loss: lossOf(outcome), weights: training.weights })
  const weights = fit.weights.map((row) =>
    columns.map((column) => row[covariates.indexOf(column)] ?? 0),
  )
  return regressionModel(training, { intercepts: fit.intercepts, weights })
}

export const blend = learner({
  id: 'blend',
  doc: 'The default. A weighted mean of ridge regression, two elastic nets and extremely randomised trees, calibrated in inner folds. The features count only as far as they add to the covariates.',
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    maxFeatures: z
      .int()
      .min(1)
      .default(300)
      .describe('The maximum number of features. Those that add most to the covariates are used.'),
    trees: z.int().min(1).max(limits.trees).default(100).describe('The number of trees.'),
    folds: z.int().min(2).max(20).default(5).describe('The number of inner folds.'),
  }),
  fit(training, params, { random, note }) {
    const { columns, outcome, weights, rowCount } = training
    const [covariates, features] = (['covariate', 'feature'] as const).map((role) =>
      range(columns.length).filter((j) => columns[j].role === role),
    )
    if (features.length === 0) return fitCovariates(training)
    const folds = innerFolds(training, params.folds, random)
    if (folds.length < 2) {
      note('There are too few patients for inner folds, so no feature was let in.')
      return fitCovariates(training)
    }

    const scratch = new Float64Array(rowCount)
    const softenings = columns.map(({ role, values }) =>
      role === 'feature' ? softeningOf(values, scratch) : null,
    )
    const softened = softenedColumns(softenings, valuesOf(training), rowCount)
    const spreads = softened.map((values) => moments(values).sd)
    const loss = lossOf(outcome)
    const task: Task = {
      covariates: covariates.map((j) => columns[j]),
      features: features.map((j) => ({ ...columns[j], values: softened[j] })),
      spreads: features.map((j) => spreads[j]),
      loss,
      weights,
      rows: indices(rowCount),
      scored: indices(rowCount),
    }
    const members = fitMembers(task, { features: params.maxFeatures, trees: params.trees }, random)

    // The inner folds only weigh and calibrate the members, for which fewer trees will do.
    const innerSizes = { features: params.maxFeatures, trees: Math.ceil(params.trees / 4) }
    const increments = members.increments.map(() => vectors(loss.outputs, rowCount))
    for (const fold of folds) {
      const inner = fitMembers(
        { ...task, weights: fold.weights, rows: fold.training, scored: fold.heldOut },
        innerSizes,
        random,
      )
      inner.increments.forEach((increment, member) =>
        increment.forEach((scores, k) => {
          fold.heldOut.forEach((row, i) => (increments[member][k][row] = scores[i]))
        }),
      )
    }
    const independence = new Set(training.patients).size / rowCount
    const stacked = stack({ loss, weights, reference: members.reference, increments, independence })
    if (covariates.length > 0 && !stacked.isSupported) return fitCovariates(training)

    const parts = assemble(members, stacked, { covariates, features, spreads })
    const model = { kind: 'blend', softenings, ...parts } as const
    if (outcome.kind === 'classes')
      return { ...model, link: loss.outputs === 1 ? 'pairwise' : 'softmax' }
    // Uses held-out risks, because the training rows' fitted risks are spread wider than new
    // patients' risks will be.
    const baseline = baselineOf(stacked.heldOutScores[0], outcome, weights)
    return { ...model, link: 'risk', baseline }
  },
})
