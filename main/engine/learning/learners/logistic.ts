import * as z from 'zod'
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
    const link = loss.outputs === 1 ? 'pairwise' : 'softmax'
    return { kind: 'linear', link, ...fitElasticNet(training, loss, params, fitting) }
  },
})
