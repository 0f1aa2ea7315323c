import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { overallBlock, runFold } from '../../../main/engine/validation/fitting/run-fold'
import { foldsOf, planAnalysis } from '../../../main/engine/validation/plan'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { searchThreshold } from '../../../main/engine/validation/threshold-rules'
import { modelBench, syntheticRows } from '../../support/models'
import { analyseHere, syntheticCohort } from '../../support/synthetic-cohort'

const lda = {
  models: [{ learner: { use: 'lda' } }],
  validation: [{ use: 'k-fold', repeats: 1 }],
}
const unequal = syntheticCohort({ sizes: [240, 60], features: 3, informative: 1 })
const resultsOf = (settings, dataset = unequal) =>
  analyseHere({ dataset }, { ...lda, ...settings }).results
const positiveScores = ({ validations }) => validations[0].overall.scores.classes[1]

test('a search finds the best threshold that trying every one finds', () => {
  const sample = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 0, max: 1 }))
  fc.assert(
    fc.property(fc.array(sample, { maxLength: 25 }), (drawn) => {
      const all = [...drawn, [3, 0], [6, 1]].map(([tenths, label]) => [tenths / 10, label])
      const ratesAt = (threshold) =>
        [1, 0].map((side) => {
          const own = all.filter(([, label]) => label === side)
          return own.filter(([p]) => Number(p > threshold) === side).length / own.length
        })
      const every = Array.from({ length: 10 }, (_, n) => ratesAt(n / 10 + 0.05))
      const found = (rule) =>
        ratesAt(
          searchThreshold(
            rule,
            all.map(([p]) => p),
            all.map(([, label]) => label),
          ),
        )
      const [sensitivity, specificity] = found({ use: 'youden', from: 'inner-folds' })
      expect(sensitivity + specificity).toBeCloseTo(Math.max(...every.map(([a, b]) => a + b)), 10)
      for (const [side, use] of ['sensitivity', 'specificity'].entries()) {
        const rates = found({ use, target: 0.8 })
        const reaching = every.filter((own) => own[side] >= 0.8)
        expect(rates[side]).toBeGreaterThanOrEqual(0.8)
        expect(rates[1 - side]).toBe(Math.max(...reaching.map((own) => own[1 - side])))
      }
    }),
    { seed: 1 },
  )
})

test('by default the rare class is found as often as the common one', () => {
  const results = resultsOf({})
  expect(results.threshold).toMatchObject({ value: 0.2, folds: [0.2, 0.2, 0.2, 0.2, 0.2] })
  // Two normal classes 1.5 apart have their highest Youden's index where both rates are Φ(0.75).
  const { sensitivity, specificity } = positiveScores(results)
  for (const { value } of [sensitivity, specificity])
    expect(Math.abs(value - 0.773)).toBeLessThan(0.09)
  const { scores, predicted } = results.validations[0].overall.outOfFold
  expect(predicted).toEqual(scores.map(([, p]) => Number(p > 0.2)))
  expect(positiveScores(resultsOf({ threshold: { use: 'fixed' } })).sensitivity.value).toBeLessThan(
    0.6,
  )
  expect(results.validations[0].baselines[0].scores.accuracy.value).toBe(0.8)
})

test('balanced classes keep a half, and three classes have no threshold', () => {
  const models = [{ steps: [{ use: 'class-weights' }], learner: { use: 'lda' } }]
  expect(resultsOf({ models }).threshold.value).toBe(0.5)
  expect(resultsOf({}, syntheticCohort({ sizes: [10, 10, 20] })).threshold).toBeUndefined()
})

test.each(['sensitivity', 'specificity'])(
  'a target %s is about met in held-out patients',
  (use) => {
    const reached = positiveScores(resultsOf({ threshold: { use, target: 0.9 } }))[use].value
    expect(Math.abs(reached - 0.9)).toBeLessThan(0.04)
  },
)

test("a fold's threshold does not depend on its held-out patients", () => {
  const threshold = { use: 'youden', from: 'inner-folds' }
  const planOf = (dataset) =>
    planAnalysis({ dataset }, analysisSettings.parse({ ...lda, threshold }), 1).whole
  const [fold] = foldsOf(planOf(unequal), 0, 0)
  const changed = (values, change) =>
    values.map((value, row) => (fold.heldOut.includes(row) ? change(value) : value))
  const other = {
    ...unequal,
    columns: unequal.columns.map((own) => ({ ...own, values: changed(own.values, (x) => x + 3) })),
    outcome: { ...unequal.outcome, labels: changed(unequal.outcome.labels, (label) => 1 - label) },
  }
  const [first, second] = [unequal, other]
    .map(planOf)
    .map((plan) => overallBlock(plan, runFold(plan, fold, new Random(1))).thresholds[0])
  expect(first).not.toBe(0.2)
  expect(second).toBe(first)
})

test('the model file carries the threshold to prediction and validation', async () => {
  const { train, predict, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(), { threshold: { use: 'fixed', value: 0.15 } })
  const rows = syntheticRows(80, 2)
  const { cases, notes } = await predict(modelPath, rows)
  const calls = cases.map(({ probabilities }) => (probabilities[1] > 0.15 ? 'high' : 'benign'))
  expect(cases.map(({ prediction }) => prediction)).toEqual(calls)
  expect(cases.some((own) => own.prediction === 'high' && own.probabilities[1] < 0.5)).toBe(true)
  expect(notes.join()).toContain('threshold of 0.15')
  const { validation } = await validate(modelPath, rows)
  const right = calls.filter((call, n) => call === rows[n].grade).length
  expect(validation.scores.accuracy.value).toBeCloseTo(right / 80, 12)
})

const youdenOf = (results) => 2 * results.validations[0].overall.scores.balancedAccuracy.value - 1

test('voters that kept no feature do not change what the others predict', () => {
  const models = [{ selectors: [{ use: 't-test', alpha: 0.001 }], learner: { use: 'lda' } }]
  const arms = [0, 1, 2].map((j) => ({ name: `arm ${j}`, features: [`f${j}`] }))
  const [voted, alone] = [arms, arms.slice(0, 1)].map(
    (own) => resultsOf({ models, arms: own, combine: { arms: 'vote' } }).validations[0].overall,
  )
  expect(voted.outOfFold.predicted).toEqual(alone.outOfFold.predicted)
  expect(voted.scores.classes[1].sensitivity.value).toBeGreaterThan(0.7)
})

test.each([
  ['an uncalibrated SVM', { learner: { use: 'svm', kernel: 'rbf', calibrate: false } }],
  [
    'a forest with class weights',
    { steps: [{ use: 'class-weights' }], learner: { use: 'random-forest', trees: 30 } },
  ],
])('the default searches for the threshold of %s', (_, model) => {
  const dataset = syntheticCohort({ sizes: [136, 24], features: 8, informative: 2, effect: 1.2 })
  const searched = resultsOf({ models: [model] }, dataset)
  const threshold = { use: 'youden', from: 'probabilities' }
  expect(searched.threshold.rule).toContain('inner folds')
  expect(youdenOf(searched)).toBeGreaterThan(0.35)
  expect(youdenOf(resultsOf({ models: [model], threshold }, dataset))).toBeLessThan(0.25)
})

test('in leave-one-out without rebalancing, the threshold does not give away the held-out class', () => {
  // One positive neighbour in five is above 7/39 and below 8/39, so the share would always be right.
  const settings = {
    models: [{ learner: { use: 'knn' } }],
    validation: [{ use: 'leave-one-out', rebalance: false }],
  }
  const indices = [0, 1, 2, 3, 4].map((seed) =>
    youdenOf(resultsOf(settings, syntheticCohort({ sizes: [32, 8], features: 1, seed }))),
  )
  expect(indices.reduce((a, b) => a + b) / 5).toBeLessThan(0.15)
})
