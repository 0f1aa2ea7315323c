import * as z from 'zod'
import { coxLoss } from '../elastic-net/losses'
import { fitElasticNet, l1RatioParam, penaltyParams } from '../elastic-net/path'
import { learner } from '../entries'
import { proportionalHazards } from '../models/linear'

export const coxnet = learner({
  id: 'coxnet',
  doc: "Cox regression with an elastic-net penalty and Breslow's ties. Features enter only as far as they clearly add to the covariates.",
  outcomes: ['survival'],
  params: z.strictObject({
    l1Ratio: l1RatioParam(0.5),
    ...penaltyParams,
    rule: penaltyParams.rule
      .unwrap()
      .optional()
      .describe(
        'How the penalty is chosen, as in logistic regression. The default is "paired-se" if there are covariates, and otherwise "best".',
      ),
  }),
  fit(training, params, fitting) {
    const hasCovariates = training.columns.some(({ role }) => role === 'covariate')
    const rule = params.rule ?? (hasCovariates ? 'paired-se' : 'best')
    const { weights } = fitElasticNet(
      training,
      coxLoss(training.outcome),
      { ...params, rule },
      fitting,
    )
    return proportionalHazards(training, weights[0])
  },
})
