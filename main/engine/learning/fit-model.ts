import { InputError } from '../input-error'
import type { Choice } from '../table'
import { chosen } from './chosen'
import type { Fitting } from './entries'
import { learners } from './learners'
import type { Model } from './models'
import { proportionalHazards } from './models/linear'
import { classTotals, isInformative, type Training } from './training'

/** Predicts the training rows' class shares, or their common survival curve, for everyone. */
function noInformation(training: Training): Model {
  const { outcome, weights, columns } = training
  const zeros = (): number[] => columns.map(() => 0)
  if (outcome.kind === 'survival') return proportionalHazards({ ...training, outcome }, zeros())
  const intercepts = classTotals(outcome, weights).map(Math.log)
  return { kind: 'linear', link: 'softmax', intercepts, weights: intercepts.map(zeros) }
}

/** Fits a learner to prepared rows in which every class occurs. */
export function fitModel(training: Training, choice: Choice, fitting: Fitting): Model {
  const [learner, params] = chosen(learners, choice, training.outcome.kind)
  const size = { rowCount: training.rowCount, columnCount: training.columns.length }
  const obstacle = learner.obstacle?.(size, params)
  if (obstacle) throw new InputError(obstacle)
  return training.columns.length > 0 && isInformative(training.outcome)
    ? learner.fit(training, params, fitting)
    : noInformation(training)
}
