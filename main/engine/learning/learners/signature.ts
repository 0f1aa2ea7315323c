import * as z from 'zod'
import { lossOf } from '../elastic-net/losses'
import { fitSparse } from '../elastic-net/path'
import { learner } from '../entries'
import { regressionModel } from '../models/linear'

export const signature = learner({
  id: 'signature',
  doc: 'One short equation: LASSO logistic or Cox regression on the covariates and a few features, whose number is chosen in inner folds. Every analysis reports one beside its model.',
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    maxFeatures: z
      .int()
      .min(1)
      .default(10)
      .describe('The maximum number of features in the equation.'),
  }),
  fit(training, { maxFeatures }, fitting) {
    const fit = fitSparse(training, lossOf(training.outcome), maxFeatures, fitting)
    return regressionModel(training, fit)
  },
})
