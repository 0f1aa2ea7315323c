import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { step } from '../entries'
import { classTotals } from '../training'

export const classWeights = step({
  id: 'class-weights',
  doc: 'Weights the rows so that every class counts equally for the learner. Probabilities then describe a balanced population, not the cohort.',
  outcomes: ['classes'],
  stage: 'balancing',
  params: z.strictObject({}),
  fit(training) {
    const totals = classTotals(training.outcome, training.weights)
    const share = sum(totals) / totals.length
    const weights = training.weights.map(
      (weight, row) => (weight * share) / totals[training.outcome.labels[row]],
    )
    return { training: { ...training, weights } }
  },
})
