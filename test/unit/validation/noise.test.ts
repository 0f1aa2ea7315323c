import { describe, expect, it } from 'vitest'
import { selectors } from '../../../main/engine/learning/selectors'
import { indices, mean } from '../../../main/engine/statistics/descriptive'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

// One cohort's AUC on noise has a standard deviation near 0.1, and the tolerance is three of their
// mean's. NOISE_SEEDS=20 gives the figures in docs/reference/validation-checks.md.
const seeds = [...indices(Number(process.env.NOISE_SEEDS ?? 4))]
const tolerance = 0.3 / Math.sqrt(seeds.length)
const filter = { use: 't-test', alpha: 1, atMost: 20 }

const uncorrected = (use) => ({ use, correction: 'none' })

/**
 * False-discovery control keeps nothing of noise, which would test nothing, so it is off. Selectors
 * that would keep too much of 1,500 features follow a filter.
 */
const chains = {
  ...Object.fromEntries(
    ['t-test', 'mann-whitney', 'anova', 'univariate-cox'].map((use) => [use, [uncorrected(use)]]),
  ),
  correlation: [filter, { use: 'correlation' }],
  positive: [filter, { use: 'positive' }],
  intersection: [
    { use: 'intersection', of: [uncorrected('t-test'), { use: 'lasso', penalty: 0.1 }] },
  ],
  lasso: [{ use: 'lasso', penalty: 0.1 }],
}

describe.each([1, 3])('on pure noise, 60 patients by 1,500 features with %i rows each', (rows) => {
  const cohorts = seeds.map((seed) => syntheticCohort({ features: 1500, rows, seed }))

  it.each(selectors)('$id scores near a half, and the audit higher', ({ id, outcomes }) => {
    const isSurvival = !outcomes.includes('classes')
    const model = {
      selectors: chains[id] ?? [{ use: id }],
      learner: isSurvival ? { use: 'coxnet', penalty: 0.1 } : { use: 'naive-bayes' },
    }
    const settings = {
      models: [model],
      validation: [{ use: 'k-fold', folds: 3, repeats: 1 }],
      audit: true,
    }
    const audits = cohorts.map(
      (dataset, seed) =>
        analyseHere({ dataset: isSurvival ? withSurvival(dataset, 0) : dataset }, settings, seed)
          .results.audit,
    )
    const [honest, biased] = ['honest', 'biased'].map((key) =>
      mean(audits.map((audit) => audit[key])),
    )
    if (process.env.NOISE_SEEDS) console.log(id, rows, honest.toFixed(3), biased.toFixed(3))
    expect(Math.abs(honest - 0.5)).toBeLessThan(tolerance)
    // Principal components are found without the outcome, so less of it leaks through them.
    expect(biased).toBeGreaterThan(honest + (id === 'pca-vip' ? 0.05 : 0.15))
  })
})

it('removes the downward bias of pooled leave-one-out scores by rebalancing', () => {
  const models = [{ learner: { use: 'logistic', l1Ratio: 0, penalty: 10 } }]
  const meanAuc = (rebalance) =>
    mean(
      Array.from(indices(30), (seed) => {
        const dataset = syntheticCohort({ sizes: [8, 16], features: 5, seed })
        return analyseHere(
          { dataset },
          { models, validation: [{ use: 'leave-one-out', rebalance }] },
          seed,
        ).results.headline.value
      }),
    )
  expect(meanAuc(false)).toBeLessThan(0.2)
  expect(Math.abs(meanAuc(true) - 0.5)).toBeLessThan(0.09)
})

it('reports the choice among arms, which is not the best of their outer scores', () => {
  const arms = Array.from(indices(10), (i) => ({ name: `arm ${i}`, features: [`*${i}`] }))
  const settings = {
    arms,
    models: [{ learner: { use: 'naive-bayes' } }],
    validation: [{ use: 'k-fold', repeats: 1 }],
    inner: { folds: 3 },
  }
  const runs = Array.from(
    indices(15),
    (seed) =>
      analyseHere(
        { dataset: syntheticCohort({ sizes: [20, 20], features: 50, seed }) },
        settings,
        seed,
      ).results,
  )
  const best = ({ validations: [{ candidates }] }) =>
    Math.max(...candidates.map(({ scores }) => scores.discrimination.value))
  expect(mean(runs.map(best))).toBeGreaterThan(0.64)
  expect(Math.abs(mean(runs.map(({ headline }) => headline.value)) - 0.5)).toBeLessThan(0.09)
})
