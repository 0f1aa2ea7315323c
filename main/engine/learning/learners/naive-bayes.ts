import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { classMoments } from '../class-moments'
import { learner } from '../entries'
import { moments } from '../vectors'

export const naiveBayes = learner({
  id: 'naive-bayes',
  doc: 'Gaussian naive Bayes: within a class, each feature is normal and independent of the others. Correlated features make its probabilities extreme.',
  outcomes: ['classes'],
  params: z.strictObject({
    smoothing: z
      .number()
      .min(1e-12)
      .max(10)
      .default(1e-9)
      .describe("Added to every variance, as a share of that column's variance over all rows."),
  }),
  fit(training, { smoothing }) {
    const { totals, means, variances } = classMoments(training)
    const floors = training.columns.map(({ values }) => smoothing * (moments(values).sd ** 2 || 1))
    return {
      kind: 'gaussian',
      link: 'softmax',
      priors: totals.map((total) => total / sum(totals)),
      means,
      variances: variances.map((row) => row.map((variance, j) => variance + floors[j])),
    }
  },
})
