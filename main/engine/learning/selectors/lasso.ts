import * as z from 'zod'
import { coxLoss, logLoss, squaredLoss } from '../elastic-net/losses'
import { fitElasticNet, penaltyParams } from '../elastic-net/path'
import { selector } from '../entries'
import { classIndicators } from '../training'
import { descending, moments } from '../vectors'

export const lasso = selector({
  id: 'lasso',
  doc: 'Keeps the features that have a non-zero weight in a LASSO regression. Covariates are in the regression, without a penalty. Survival uses Cox regression. Scores are absolute weights per standard deviation.',
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    regression: z
      .enum(['linear', 'logistic'])
      .default('linear')
      .describe('For classes: least squares on 0/1 class indicators, or logistic regression.'),
    ...penaltyParams,
  }),
  select(candidates, params, fitting) {
    const { outcome, columns, covariates } = candidates
    const loss =
      outcome.kind === 'survival'
        ? coxLoss(outcome)
        : params.regression === 'linear'
          ? squaredLoss(classIndicators(outcome))
          : logLoss(outcome)
    const training = { ...candidates, columns: [...columns, ...covariates] }
    const { weights } = fitElasticNet(training, loss, { ...params, l1Ratio: 1 }, fitting)
    const scores = columns.map(
      ({ values }, j) => Math.max(...weights.map((row) => Math.abs(row[j]))) * moments(values).sd,
    )
    // An exact copy of a chosen feature gets a weight that is only rounding error, so tiny weights
    // are dropped.
    return { kept: descending(scores).filter((j) => scores[j] > 1e-12), scores }
  },
})
