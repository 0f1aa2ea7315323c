import * as z from 'zod'
import { mean } from '../../statistics/descriptive'
import type { Column } from '../dataset'
import { logLoss } from '../elastic-net/losses'
import { fitElasticNet, l1RatioParam, type LinearFit, penaltyParams } from '../elastic-net/path'
import { learner } from '../entries'
import type { LinearModel } from '../models/linear'

export function logisticModel(
  { weights, intercepts }: LinearFit,
  columns: readonly Column[],
): LinearModel {
  if (weights.length === 1) return { kind: 'linear', link: 'pairwise', weights, intercepts }
  // Softmax scores are free to shift together. Centring the unpenalised terms makes them unique.
  const centred = (terms: number[]): number[] => terms.map((term) => term - mean(terms))
  columns.forEach(({ role }, j) => {
    if (role === 'covariate')
      centred(weights.map((row) => row[j])).forEach((weight, k) => (weights[k][j] = weight))
  })
  return { kind: 'linear', link: 'softmax', weights, intercepts: centred(intercepts) }
}

export const logistic = learner({
  id: 'logistic',
  doc: 'Logistic regression with an elastic-net penalty, multinomial for several classes. It gives one equation, with few of the features.',
  outcomes: ['classes'],
  params: z.strictObject({ l1Ratio: l1RatioParam(0.5), ...penaltyParams }),
  fit(training, params, fitting) {
    const fit = fitElasticNet(training, logLoss(training.outcome), params, fitting)
    return logisticModel(fit, training.columns)
  },
})
