import * as z from 'zod'
import { message } from '../../message'
import { patientFolds } from '../../validation/splitting/folds'
import { learner } from '../entries'
import { classPairs } from '../models/link'
import { linearSolver } from '../svm/linear'
import { type Decision, fitPlatt } from '../svm/platt'
import { dualSolver, KernelMatrix } from '../svm/smo'
import type { SvmSolver } from '../svm/solver'
import { valuesOf } from '../training'
import { listOf, range, transpose } from '../vectors'

const MAX_ROWS = 20_000
const CALIBRATION_FOLDS = 5

function heldOutDecisions(
  solver: SvmSolver,
  bounds: Float64Array,
  heldOut: Int32Array,
  cost: number,
): Decision[] {
  const rest = bounds.slice()
  for (const row of heldOut) rest[row] = 0
  if (!rest.some((bound) => bound > 0) || !rest.some((bound) => bound < 0)) return []
  const machine = solver.solve(rest, 1e-3)
  return [...heldOut]
    .filter((row) => bounds[row] !== 0)
    .map((row) => ({ value: solver.decide(machine, row), weight: bounds[row] / cost }))
}

export const svm = learner({
  id: 'svm',
  doc: 'A support vector machine for each pair of classes. A linear model stores only weights. An RBF model stores training rows.',
  outcomes: ['classes'],
  params: z.strictObject({
    kernel: z
      .enum(['linear', 'rbf'])
      .default('linear')
      .describe('A flat boundary, or a curved one.'),
    cost: z
      .number()
      .positive()
      .max(1e6)
      .default(1)
      .describe('C: larger values fit the training rows more closely.'),
    gamma: z
      .union([z.literal('auto'), z.number().positive()])
      .default('auto')
      .describe(
        'For rbf: larger values curve the boundary more. auto is 1 / the number of columns.',
      ),
    calibrate: z
      .boolean()
      .default(true)
      .describe(
        "Turns decision values into probabilities by Platt's method, in inner folds. If off, the decision values are taken as log odds.",
      ),
    tolerance: z
      .number()
      .min(1e-10)
      .max(0.1)
      .default(1e-3)
      .describe('The tolerance at which the solver stops.'),
  }),
  obstacle({ rowCount }) {
    if (rowCount <= MAX_ROWS) return undefined
    return message(`"svm" takes at most ${MAX_ROWS} rows, and was given ${rowCount}.`, {
      action: 'Use logistic regression instead',
      setting: '.use',
      value: 'logistic',
    })
  },
  followsClassShares: ({ calibrate }) => calibrate,
  fit(training, params, { random, note }) {
    const { outcome, rowCount } = training
    const columns = valuesOf(training)
    const gamma = params.gamma === 'auto' ? 1 / columns.length : params.gamma
    const isLinear = params.kernel === 'linear'
    const points = isLinear ? [] : transpose(columns, rowCount)
    const solver = isLinear
      ? linearSolver(columns, rowCount)
      : dualSolver(new KernelMatrix(points, columns, gamma))
    const folds = params.calibrate ? patientFolds(training, CALIBRATION_FOLDS, random) : []

    const machines = classPairs(outcome.classes.length).map(([first, second]) => {
      const bounds = training.weights.map((weight, row) => {
        const label = outcome.labels[row]
        return params.cost * weight * (Number(label === second) - Number(label === first))
      })
      const { weights, intercept, converged } = solver.solve(bounds, params.tolerance)
      if (!converged) note('The SVM stopped before it had converged. A smaller cost would help.')
      const decisions = folds.flatMap(({ heldOut }) =>
        heldOutDecisions(solver, bounds, heldOut, params.cost),
      )
      const canCalibrate = new Set(decisions.map(({ weight }) => weight > 0)).size === 2
      const platt = canCalibrate ? fitPlatt(decisions) : { slope: 1, intercept: 0 }
      return {
        weights: weights.map((weight) => platt.slope * weight),
        intercept: platt.slope * intercept + platt.intercept,
      }
    })

    const intercepts = machines.map(({ intercept }) => intercept)
    if (isLinear) {
      const weights = machines.map((machine) => listOf(machine.weights))
      return { kind: 'linear', link: 'pairwise', intercepts, weights }
    }
    const support = random.shuffle(
      range(rowCount).filter((row) => machines.some(({ weights }) => weights[row] !== 0)),
    )
    const rows = support.map((row) => listOf(points[row]))
    const weights = machines.map((machine) => support.map((row) => machine.weights[row]))
    return { kind: 'kernel', link: 'pairwise', rows, gamma, intercepts, weights }
  },
})
