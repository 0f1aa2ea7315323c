import * as z from 'zod'
import { logLoss } from '../elastic-net/losses'
import { fitElasticNet, l1RatioParam, penaltyParams } from '../elastic-net/path'
import { learner } from '../entries'
import { regressionModel } from '../models/linear'

export const logistic = learner({
  id: 'logistic',
  doc: 'Logistic regression with an elastic-net penalty, multinomial for several classes. It gives one equation, with few of the features.',
  outcomes: ['classes'],
  params: z.strictObject({ l1Ratio: l1RatioParam(0.5), ...penaltyParams }),
  fit(training, params, fitting) {
    const fit = fitElasticNet(training, logLoss(training.outcome), params, fitting)
    return regressionModel(training, fit)
  },
})
