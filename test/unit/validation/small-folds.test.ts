import { expect, it } from 'vitest'
import { analyseHere, syntheticCohort } from '../../support/synthetic-cohort'

function inPairs(effect, repeats, learner = { use: 'lda' }) {
  const dataset = syntheticCohort({ sizes: [14, 4], features: 1, informative: 1, effect })
  const models = [{ learner }]
  const validation = [{ use: 'k-fold', folds: 10, repeats }]
  return analyseHere({ dataset }, { models, validation }).results.validations[0].overall.scores
}

it('draws a rising ROC curve from folds of two patients', () => {
  const { roc } = inPairs(0.8, 10).classes[1]
  const heights = new Set(roc.filter(([x]) => x > 0 && x < 1).map(([, y]) => y))
  expect(heights.size).toBeGreaterThan(3)
})

it('takes four pairs ranked rightly for no more than that', () => {
  const { value, low } = inPairs(9, 1).discrimination
  expect(value).toBe(1)
  // Wilson's lower limit for 4 out of 4 is 4 / (4 + 1.96²). Twice the variance halves the count.
  expect(low).toBeCloseTo(2 / (2 + 1.96 ** 2), 4)
})

it.each([
  [{ use: 'k-fold', folds: 5, repeats: 5 }, 2 * (4 / 5 + 1 / 5 / 5)],
  [{ use: 'leave-one-out', rebalance: false }, 2],
  [{ use: 'bootstrap', repeats: 30, test: 'half' }, 1],
  [{ use: 'hold-out' }, 1],
])('multiplies the variance of the AUC of %o by %d', (scheme, expected) => {
  const dataset = syntheticCohort({ sizes: [10, 10], features: 2 })
  const settings = { models: [{ learner: { use: 'lda' } }], validation: [scheme] }
  const { headline, validations } = analyseHere({ dataset }, settings).results
  expect(validations[0].varianceInflation).toBeCloseTo(expected, 9)
  expect(headline).toMatchObject(validations[0].overall.scores.classes[1].auc)
})

it('does not draw a model that has learned only the class shares below the diagonal', () => {
  const { roc } = inPairs(0, 10, { use: 'logistic', l1Ratio: 1, penalty: 10 }).classes[1]
  for (const [x, y] of roc) expect(y).toBeCloseTo(x, 6)
})
