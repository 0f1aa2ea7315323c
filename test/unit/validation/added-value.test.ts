import { describe, expect, it } from 'vitest'
import { mean } from '../../../main/engine/statistics/descriptive'
import { addedValueOf } from '../../../main/engine/validation/inference/added-value'
import { foldsOf, planAnalysis } from '../../../main/engine/validation/plan'
import { referenceTerms } from '../../../main/engine/validation/reference/terms'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { schemes } from '../../../main/engine/validation/splitting/schemes'
import {
  ageAndVolume,
  bentAge,
  fewEvents,
  siteOffset,
  sliceThickness,
  withSignal,
  echoedVolume,
  uselessVolume,
  withRows,
} from '../../support/confounded-cohorts'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const once = { validation: [{ use: 'k-fold', repeats: 1 }] }
const lda = { models: [{ learner: { use: 'lda' } }] }
const resultsOf = (data, settings = {}) => analyseHere(data, { ...once, ...settings }).results

it.each([
  [0.7, 0.001, 0.006, 'negligible'],
  [0.7, 0.001, 0.012, 'unproven'],
  [0.7, 0.01, 0.02, 'adds'],
  [0.7, 0, 0.05, 'unproven'],
  [0.5, 0.05, 0.2, 'unproven'],
])('a score of at least %d, with a gain from %d of %d, is %s', (least, low, value, expected) => {
  expect(addedValueOf({ low: least }, { difference: { low, value } })).toBe(expected)
})

it('does not credit the features with what age and volume know together', () => {
  const { baselines, headline, addedValue, reference, verdict } = resultsOf(
    ageAndVolume(1, 400),
    lda,
  )
  expect(headline.value - Math.max(...baselines.map(({ value }) => value))).toBeGreaterThan(0.01)
  expect([addedValue, reference.variables]).toEqual(['unproven', ['age', 'tumour volume']])
  expect(verdict).toMatch(/^There is no evidence .* from age and tumour volume\./)
})

it('does not credit them with a bend in the effect of age', () => {
  const { validations, addedValue } = resultsOf(bentAge(1))
  expect(validations[0].baselines[1].gain.difference.low).toBeGreaterThan(0)
  expect(addedValue).toBe('unproven')
})

it('says so when the final model holds no image feature', () => {
  const lasso = { models: [{ learner: { use: 'logistic', l1Ratio: 1, penalty: 10 } }] }
  const sentence = 'The final model holds no image feature.'
  expect(resultsOf(ageAndVolume(1), lasso).verdict).toContain(sentence)
  expect(resultsOf(ageAndVolume(1), lda).verdict).not.toContain(sentence)
})

describe('sites', () => {
  it.each(schemes.map(({ id }) => id))(
    "a site's offset is unproven under %s, and a real effect adds",
    (use) => {
      const settings = {
        ...lda,
        validation: [use === 'bootstrap' ? { use, repeats: 20 } : { use }],
      }
      const { addedValue, validations, reference } = resultsOf(siteOffset(2, 150), settings)
      const { within, each } = validations[reference.validation].sites
      expect(addedValue).toBe('unproven')
      expect([within.low < 0.5, within.high > 0.5]).toEqual([true, true])
      expect(each.map(({ name }) => name)).toEqual(['A', 'B', 'C'])
      expect(resultsOf(withSignal(siteOffset(2, 240), 2.5), settings).addedValue).toBe('adds')
    },
  )

  it('are allowed for although ComBat harmonises them', () => {
    const models = [{ steps: [{ use: 'combat' }] }]
    expect(resultsOf(siteOffset(2, 150), { models }).addedValue).toBe('unproven')
    expect(resultsOf(withSignal(siteOffset(2, 150)), { models }).addedValue).toBe('adds')
  })

  it('are named where one has no event', () => {
    const { dataset } = fewEvents(1, 20, 60)
    const sites = dataset.patients.map((_, row) => (row < 45 ? 'North' : 'South'))
    const { verdict } = resultsOf({ dataset: { ...dataset, sites } })
    expect(verdict).toMatch(
      /Site South has no event, .* \d+ of its 15 patients were placed at high risk/,
    )
  })
})

describe('acquisition', () => {
  it('joins the reference where it predicts the outcome', () => {
    const data = sliceThickness(1, 100)
    expect(resultsOf({ dataset: data.dataset }).addedValue).toBe('adds')
    const { addedValue, reference } = resultsOf(data)
    expect([addedValue, reference.variables]).toEqual(['unproven', ['slice spacing (mm)']])
  })

  it('is chosen without the held-out outcomes', () => {
    const dataset = syntheticCohort({ features: 1 })
    const planOf = (acquisition) =>
      planAnalysis(
        { dataset, acquisition },
        analysisSettings.parse({ validation: [{ use: 'k-fold', folds: 2 }] }),
        1,
      ).whole
    const [{ training, heldOut }] = foldsOf(planOf([]), 0, 0)
    const values = Float64Array.from(dataset.outcome.labels, (label, row) =>
      heldOut.includes(row) ? label : 0.5,
    )
    const plan = planOf([{ name: 'thickness', values }])
    expect(referenceTerms(plan, heldOut).acquisition).toEqual(['thickness'])
    expect(referenceTerms(plan, training).acquisition).toEqual([])
  })
})

describe('the permutation test', () => {
  const settings = {
    ...lda,
    validation: [{ use: 'k-fold', folds: 3, repeats: 1 }],
    permutations: 19,
  }
  const pOf = (data) => resultsOf(data, settings).permutationTest.p

  // The mean of 24 uniform p-values has a standard deviation of 0.06.
  it.each([
    ['age and volume', (seed) => ageAndVolume(seed, 60)],
    ['the site', (seed) => siteOffset(seed, 60)],
  ])('is uniform where only %s can predict', (_, cohort) => {
    const all = Array.from({ length: 24 }, (_, seed) => pOf(cohort(seed)))
    expect(Math.abs(mean(all) - 0.525)).toBeLessThan(0.15)
    expect(all.filter((p) => p <= 0.05).length).toBeLessThan(5)
  })

  it('finds what the features add to them', () => {
    expect(pOf(withSignal(ageAndVolume(1)))).toBe(0.05)
  })
})

it('gives no p-value to a feature that was selected for its outcome', () => {
  const ratiosOf = (selectors) =>
    resultsOf(fewEvents(1, 60), { models: [{ selectors, learner: { use: 'cox' } }] }).fits[0]
      .explanation.hazardRatios
  expect(ratiosOf([]).map(({ p }) => typeof p)).toEqual(Array(8).fill('number'))
  expect(ratiosOf([{ use: 'mrmr', count: 2 }]).map(({ p }) => p)).toEqual([undefined, undefined])
})

it('a forest cannot use a volume that all rows of a patient share to recognise the patient', () => {
  const forest = { models: [{ learner: { use: 'random-forest', trees: 20 } }] }
  const ofRows = (data, more = {}) => resultsOf(withRows(data, 1), { ...forest, ...more })
  const useful = ofRows(uselessVolume(1, 2.5), { permutations: 19 })
  expect(useful.reference.isSummed).toBe(true)
  expect(useful.reference.withFeatures.value).toBeGreaterThan(useful.headline.value - 0.05)
  expect(useful.addedValue).toBe('adds')
  expect(useful.permutationTest.p).toBe(0.05)
  const byMajority = ofRows(uselessVolume(1, 2.5), { combine: { rows: 'majority' } })
  expect(byMajority.reference.withFeatures).toEqual(useful.reference.withFeatures)
  const echo = ofRows(echoedVolume(1))
  expect(echo.headline.value).toBeGreaterThan(0.7)
  expect(echo.addedValue).toBe('unproven')

  const { dataset, volume } = uselessVolume(1, 2.5)
  const models = [{ learner: { use: 'survival-forest', trees: 15 } }]
  const survival = ofRows({ dataset: withSurvival(dataset, 3), volume }, { models })
  expect(survival.reference.withFeatures.value).toBeGreaterThan(survival.headline.value - 0.05)
})
