import { expect, test } from 'vitest'
import { auc } from '../../../main/engine/statistics/auc'
import { formulaTables } from '../../../main/report/figures/tables/formula'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const once = { validation: [{ use: 'k-fold', repeats: 1 }] }
const resultsOf = (dataset, settings = {}) =>
  analyseHere({ dataset }, { ...once, ...settings }).results

test('the signature is a short equation of the planted features, which works on new patients', () => {
  const design = { sizes: [60, 60], features: 100, informative: 2 }
  const results = resultsOf(syntheticCohort(design))
  const { features, discrimination } = results.signature
  expect(features.length).toBeLessThanOrEqual(10)
  expect(features.slice(0, 2)).toEqual([
    { name: 'f0', share: 1 },
    { name: 'f1', share: 1 },
  ])
  expect(discrimination.low).toBeGreaterThan(0.75)

  const others = syntheticCohort({ ...design, seed: 1 })
  const [{ rows }] = formulaTables(results, String)
  const valueOf = (term, row) =>
    others.columns.find(({ name }) => name === term.id)?.values[row] ?? 1
  const logOdds = others.patients.map((_, row) =>
    rows.reduce((total, [term, coefficient]) => total + coefficient * valueOf(term, row), 0),
  )
  expect(auc(logOdds, others.outcome.labels)).toBeGreaterThan(0.87)
})

test('it stays short where many features matter, and comes beside any model and outcome', () => {
  const design = { sizes: [40, 40, 40], features: 40, informative: 40, effect: 0.5 }
  const ofClasses = resultsOf(syntheticCohort(design), { models: [{ learner: { use: 'lda' } }] })
  expect(ofClasses.signature.explanation.weights).toHaveLength(3)
  const ofSurvival = resultsOf(withSurvival(syntheticCohort(design), 1))
  for (const { signature } of [ofClasses, ofSurvival]) {
    expect(signature.features.length).toBeGreaterThan(3)
    expect(signature.features.length).toBeLessThanOrEqual(10)
  }
  expect(formulaTables(ofSurvival, String).map(({ id }) => id)).toEqual([
    'signature',
    'signature-baseline',
  ])
})

test('its score is held out, so noise is at chance', () => {
  const { signature } = resultsOf(syntheticCohort({ sizes: [50, 50], features: 500 }))
  expect(signature.discrimination.low).toBeLessThan(0.5)
})
