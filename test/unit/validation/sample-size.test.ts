import { expect, test } from 'vitest'
import {
  binaryCriteria,
  multinomialCriteria,
  patientsNeeded,
  riskInterval,
  rSquaredOfAuc,
  rSquaredOfConcordance,
  survivalCriteria,
} from '../../../main/engine/statistics/riley'
import { planAnalysis } from '../../../main/engine/validation/plan'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { sampleSizeOf } from '../../../main/engine/validation/summary/sample-size'
import { column } from '../../support/learning'
import { syntheticCohort } from '../../support/synthetic-cohort'

// The expected sizes are those of the R package pmsampsize 1.1.3.

const sizes = (criteria, parameters) => Object.values(patientsNeeded(criteria, parameters))

test('two classes', () => {
  expect(sizes(binaryCriteria(0.174, 0.288), 24)).toEqual([623, 662, 221, 662])
  expect(sizes(binaryCriteria(0.4, 0.05), 101)).toEqual([17671, 2611, 369, 17671])
  // With nagrsquared = 0.15.
  expect(sizes(binaryCriteria(0.2), 101)).toEqual([9055, 2988, 246, 9055])
  // Its simulation of a million patients gives 0.2902.
  expect(rSquaredOfAuc(0.89, 0.174)).toBeCloseTo(0.2902, 2)
})

test.each([
  [0.065, 2.07, 2, 0.051, 30, [5143, 1039], [0.122, 0.113, 0.13]],
  [0.5, 1.5, 1, 0.6, 12, [110, 176], [0.393, 0.339, 0.443]],
])('survival at a rate of %f', (rate, followUp, time, rSquared, parameters, expected, risk) => {
  const { shrinkage, optimism, all } = patientsNeeded(
    survivalCriteria(rate * followUp, rSquared),
    parameters,
  )
  expect([shrinkage, optimism]).toEqual(expected)
  expect(Object.values(riskInterval(rate, time, all * followUp))).toEqual(
    risk.map((own) => expect.closeTo(own, 3)),
  )
})

test('the R² of a C-index, by hand in the steps of the paper', () => {
  // C = 0.7 gives Royston's D = 1.18208, his R² = 0.25014 and O'Quigley's R² = 0.35431.
  // With events in 60%, the likelihood ratio is −0.6 ln(1 − 0.35431) = 0.26246 a patient.
  expect(rSquaredOfConcordance(0.7, 0.6)).toBeCloseTo(1 - Math.exp(-0.26246), 3)
})

test('three equal classes, by hand', () => {
  // A pair is two thirds of the patients, with R² 0.1125: 10 / (−0.1 ln(1 − 0.1125 / 0.9)) × 1.5 = 1123.3.
  // All three have R² 0.133 of 8/9: 20 / ((0.133 / 0.17744 − 1) ln(1 − 0.17744)) = 408.8.
  // χ² at 0.05 / 3 is 5.731: 5.731 × (2/9) / 0.05² = 509.4.
  expect(sizes(multinomialCriteria([1 / 3, 1 / 3, 1 / 3]), 10)).toEqual([1124, 409, 510, 1124])
})

test('the candidates are the columns that vary, in any arm, with a category as its levels less one', () => {
  const cohort = syntheticCohort({ sizes: [48, 12], features: 12 })
  const cycle = (count) => cohort.patients.map((_, row) => row % count)
  const added = [
    column('f1 constant', cycle(1)),
    { ...column('lobe', cycle(4), 'covariate'), levels: [...'abcd'] },
  ]
  const arms = [
    { name: 'a', features: ['f1*'] },
    { name: 'b', features: ['f1', 'f2'] },
  ]
  const dataset = { ...cohort, columns: [...cohort.columns, ...added] }
  const { whole } = planAnalysis({ dataset }, analysisSettings.parse({ arms }), 1)
  const { parameters, shares, scenarios } = sampleSizeOf(whole, {
    value: 0.6,
    low: 0.45,
    high: 0.75,
  })
  expect({ parameters, shares }).toEqual({
    parameters: { features: 4, covariates: 3 },
    shares: [0.8, 0.2],
  })
  // A score that may be chance gives no R² of its own.
  expect(scenarios).toMatchObject([
    { rSquared: 0.095, patients: { all: 628 }, supportedParameters: 0 },
  ])
})

test('the prevalence counts patients, however many samples each has', () => {
  const cohort = syntheticCohort({ sizes: [30, 30], features: 2 })
  // The 30 positive samples are three exams each of ten patients.
  const patients = cohort.patients.map((id, row) => (row < 30 ? id : `Q${row % 10}`))
  const { whole } = planAnalysis(
    { dataset: { ...cohort, patients } },
    analysisSettings.parse({}),
    1,
  )
  const { shares } = sampleSizeOf(whole, { value: 0.6, low: 0.45, high: 0.75 })
  expect(shares[1]).toBeCloseTo(0.25, 12)
})
