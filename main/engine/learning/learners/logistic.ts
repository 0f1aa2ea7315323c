import * as z from 'zod'
import { mean } from '../../statistics/descriptive'
import { logLoss } from '../elastic-net/losses'
import { fitElasticNet, l1RatioParam, penaltyParams } from '../elastic-net/path'
import { learner } from '../entries'

export const logistic = learner({
  id: 'logistic',
  doc: 'Logistic regression with an elastic-net penalty, multinomial for several classes. The first choice for many features and few patients.',
  outcomes: ['classes'],
  params: z.strictObject({ l1Ratio: l1RatioParam(0.5), ...penaltyParams }),
  fit(training, params, fitting) {
    const loss = logLoss(training.outcome)
    const { weights, intercepts } = fitElasticNet(training, loss, params, fitting)
    if (loss.outputs === 1) return { kind: 'linear', link: 'pairwise', weights, intercepts }
    // Softmax scores are free to shift together. Centring the unpenalised terms makes them unique.
    const centred = (terms: number[]): number[] => terms.map((term) => term - mean(terms))
    training.columns.forEach(({ role }, j) => {
      if (role === 'covariate')
        centred(weights.map((row) => row[j])).forEach((weight, k) => (weights[k][j] = weight))
    })
    return { kind: 'linear', link: 'softmax', weights, intercepts: centred(intercepts) }
  },
})
