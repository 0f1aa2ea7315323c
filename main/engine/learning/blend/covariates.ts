import { coxLoss, logLoss } from '../elastic-net/losses'
import { logisticModel } from '../learners/logistic'
import { type LinearModel, proportionalHazards } from '../models/linear'
import type { Training } from '../training'
import { fitReference } from './members'

/** Logistic or Cox regression on the covariates. Every feature has a weight of 0. */
export function fitCovariates(training: Training): LinearModel {
  const { columns, outcome } = training
  const covariates = columns.filter(({ role }) => role === 'covariate')
  const loss = outcome.kind === 'classes' ? logLoss(outcome) : coxLoss(outcome)
  const fit = fitReference({ covariates, loss, weights: training.weights })
  const weights = fit.weights.map((row) =>
    columns.map((column) => row[covariates.indexOf(column)] ?? 0),
  )
  return outcome.kind === 'classes'
    ? logisticModel({ intercepts: fit.intercepts, weights }, columns)
    : proportionalHazards({ ...training, outcome }, weights[0])
}
