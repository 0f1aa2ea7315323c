import { describe, expect, it } from 'vitest'
import { InputError } from '../../../main/engine/input-error'
import { indices } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { finalModel, predictModel } from '../../../main/engine/validation/fitting/final-model'
import { foldsOf, planAnalysis } from '../../../main/engine/validation/plan'
import { runFold } from '../../../main/engine/validation/fitting/run-fold'
import { schemes } from '../../../main/engine/validation/splitting/schemes'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const bayes = { learner: { use: 'naive-bayes' } }
const knn = {
  learner: { use: 'knn' },
  tune: [{ entry: 'knn', parameter: 'neighbours', values: [1, 9] }],
}
const arms = [
  { name: 'signal', features: ['f0', 'f1', 'f2'] },
  { name: 'noise', except: ['f0', 'f1', 'f2'] },
]
const everything = { withImportance: true, withReference: true, withSignature: true }
const once = [{ use: 'k-fold', repeats: 1 }]
const dataset = syntheticCohort({ informative: 3 })

/** NaN and Infinity would come back as null. */
const expectPlainJson = (value) =>
  JSON.stringify(value, (key, own) => {
    if (typeof own === 'number' && !Number.isFinite(own)) expect.fail(`${key} is ${own}`)
    if (ArrayBuffer.isView(own) || own instanceof Map) expect.fail(`${key} is not plain`)
    return own
  })

describe('two arms by two models', () => {
  const { results, model } = analyseHere(
    { dataset },
    { arms, models: [bayes, knn], importance: true },
  )
  const [validation] = results.validations

  it('chooses the arm with the signal, and tells the arms apart by every test', () => {
    expect(results.headline.value).toBeGreaterThan(0.9)
    expect(
      validation.candidates.filter(({ arm }) => arm === 'noise').map(({ chosen }) => chosen),
    ).toEqual([0, 0])
    const { first, difference, p, mcNemar } = validation.comparisons[0]
    expect(first).toBe('signal')
    expect(difference.low).toBeGreaterThan(0.1)
    expect(Math.max(p, mcNemar.p)).toBeLessThan(0.01)
    expect(validation.comparisons).toHaveLength(5)
  })

  it('shows the sweep of a tuned parameter, and which features mattered', () => {
    const [one, nine] = validation.candidates[1].sweeps[0].points
    expect(nine.discrimination).toBeGreaterThan(one.discrimination)
    expect(nine.chosen + one.chosen).toBeCloseTo(1)
    expect(results.importance.map(({ name }) => name).sort()).toEqual(['f0', 'f1', 'f2'])
    expect(results.importance[0].drop).toBeGreaterThan(0.05)
  })

  it('gives plain results and a model that survives saving', () => {
    expectPlainJson(results)
    const saved = finalModel.parse(JSON.parse(JSON.stringify(model)))
    expect(saved.members.map(({ arm }) => arm)).toEqual(['signal'])
    expect(predictModel(saved, dataset)).toEqual(predictModel(model, dataset))
  })
})

it("makes the same choices and predictions whatever the held-out patients' outcomes", () => {
  const settings = analysisSettings.parse({ arms, models: [bayes, knn] })
  const { whole } = planAnalysis({ dataset }, settings, 1)
  const [fold] = foldsOf(whole, 0, 0)
  const labels = dataset.outcome.labels.map((label, row) =>
    fold.heldOut.includes(row) ? 1 - label : label,
  )
  const flipped = planAnalysis(
    { dataset: { ...dataset, outcome: { ...dataset.outcome, labels } } },
    settings,
    1,
  ).whole
  expect(runFold(flipped, fold, new Random(1), everything)).toEqual(
    runFold(whole, fold, new Random(1), everything),
  )
})

it('lets rows and arms vote, and finds the features that arms share', () => {
  const one = syntheticCohort({ sizes: [10, 10], informative: 1, effect: 4, features: 6, rows: 3 })
  const columns = ['a', 'b', 'c'].flatMap((list) =>
    one.columns.map((column) => ({ ...column, name: `${list}-${column.name}` })),
  )
  const { results, model } = analyseHere(
    { dataset: { ...one, columns } },
    {
      arms: ['a', 'b', 'c'].map((name) => ({ name, features: [`${name}-*`] })),
      models: [{ ...bayes, selectors: [{ use: 't-test', atMost: 1 }] }],
      combine: { arms: 'vote', vote: 'majority', rows: 'majority' },
      validation: [{ use: 'leave-one-out' }],
    },
  )
  expect(model.members).toHaveLength(3)
  expect(results.cohort).toMatchObject({ rows: 60, patients: 20, samples: { length: 20 } })
  expect(results.validations[0].sharedFeatures).toEqual([{ name: 'f0', arms: ['a', 'b', 'c'] }])
  expect(results.validations[0].arms[0].outOfFold.correct.filter(Boolean).length).toBeGreaterThan(
    17,
  )
})

it.each(schemes.map(({ id }) => id))(
  'runs %s on 19 patients with a class of three, and warns',
  (use) => {
    const small = syntheticCohort({ sizes: [16, 3], informative: 3 })
    const sited = { ...small, sites: small.patients.map((_, row) => `site ${row % 3}`) }
    const validation = [use === 'bootstrap' ? { use, repeats: 10 } : { use }]
    for (const own of [sited, withSurvival(sited)]) {
      const models = own === sited ? [bayes, knn] : []
      const { results } = analyseHere({ dataset: own }, { validation, models })
      expectPlainJson(results)
      expect(results.baselines).toEqual([
        expect.objectContaining({ name: 'no information', value: 0.5, low: 0.5, high: 0.5 }),
      ])
      expect(results.headline.high - results.headline.low).toBeGreaterThan(0.2)
      expect(results.warnings[0]).toContain('19 patients')
    }
  },
)

it('says whether the features add to the clinical variables and to volume', () => {
  const large = syntheticCohort({ sizes: [100, 100], informative: 4, effect: 1, features: 8 })
  const columns = large.columns.with(0, { ...large.columns[0], role: 'covariate' })
  const verdictWith = (kept, volume) =>
    analyseHere({ dataset: { ...large, columns: kept }, volume }, { validation: once }).results
      .verdict
  expect(verdictWith(columns, large.columns[7].values)).toMatch(
    /^The features add to what is known from f0 and tumour volume\./,
  )
  expect(verdictWith(columns.toSpliced(1, 3))).toMatch(
    /^There is no evidence that the features add to what is known from f0\./,
  )
  expect(verdictWith(columns.slice(4))).toMatch(/^There is no evidence .* better than chance/)
})

it('repeats the analysis within subgroups, and scores sequences from one ranking', () => {
  const values = dataset.patients.map((_, row) =>
    row < 2 ? 'rare' : row % 2 ? 'primary' : 'metastatic',
  )
  const { results } = analyseHere(
    { dataset, variables: [{ name: 'kind', values }] },
    {
      arms: [{ name: 'all' }, ...arms],
      models: [{ ...bayes, selectors: [{ use: 'pca-vip', count: 3 }] }],
      subgroups: ['kind'],
      validation: once,
    },
  )
  expect(
    results.subgroups.map(({ level, cohort, validation }) => [
      level,
      cohort.patients,
      validation !== null,
    ]),
  ).toEqual([
    ['metastatic', 29, true],
    ['primary', 29, true],
    ['rare', 2, false],
  ])
  expect(results.subgroups[0].wholeCohortModel.value).toBeGreaterThan(0.8)
  const [signal, noise] = results.fits[0].rankings[0].groups
  // The squares of VIP scores sum to the number of features.
  expect(signal.score ** 2 + noise.score ** 2).toBeCloseTo(20, 6)
})

it('finds a real effect, and not noise, by permutation', () => {
  const pOf = (own) =>
    analyseHere({ dataset: own }, { models: [bayes], validation: once, permutations: 19 }).results
      .permutationTest.p
  expect(pOf(syntheticCohort({ informative: 3, features: 5, rows: 2 }))).toBe(0.05)
  expect(pOf(syntheticCohort({ features: 5, rows: 2 }))).toBeGreaterThan(0.05)
})

describe('survival', () => {
  const survival = withSurvival(syntheticCohort({ sizes: [50, 50], informative: 3, features: 6 }))

  it('separates risk groups, and predicts survival better than the common curve', () => {
    const models = [{ learner: { use: 'coxnet', rule: 'best' } }]
    const { results } = analyseHere({ dataset: survival }, { models, validation: once })
    const [{ overall, baselines, riskGroups }] = results.validations
    expect(results.headline).toMatchObject({ metric: 'c-index', value: expect.closeTo(0.68, 1) })
    expect(overall.scores.integratedBrier).toBeLessThan(baselines[0].scores.integratedBrier)
    expect(riskGroups.logRank.p).toBeLessThan(0.01)
    expect(riskGroups.groups[0].atRisk[0] + riskGroups.groups[1].atRisk[0]).toBe(100)
  })

  it.each([200, 'mixture'])(
    'makes classes by the cut %s, leaving out those censored before it',
    (survivalCut) => {
      const { results } = analyseHere(
        { dataset: survival },
        { survivalCut, models: [bayes], validation: once },
      )
      const { cutDays, excludedPatients, description } = results.survivalCut
      const { days, events } = survival.outcome
      expect(excludedPatients).toBe(
        indices(100).filter((i) => !events[i] && days[i] < cutDays).length,
      )
      expect(results.cohort.patients).toBe(100 - excludedPatients)
      expect(results.cohort.classPatients[1]).toBe(
        indices(100).filter((i) => events[i] && days[i] <= cutDays).length,
      )
      expect(results.validations[0].riskGroups.groups.map(({ name }) => name)).toEqual([
        'predicted long',
        'predicted short',
      ])
      expect(results.warnings.includes(description)).toBe(survivalCut === 'mixture')
    },
  )
})

it.each([
  [{ arms: [{ name: 'x', features: ['t2_*'] }] }, /no feature matches "t2_\*"/],
  [{ models: [{ ...bayes, tune: knn.tune }] }, /must use "knn" exactly once/],
  [
    { models: [{ ...knn, tune: [{ entry: 'knn', parameter: 'kay', values: [1] }] }] },
    /cannot tune "kay"/,
  ],
  [{ models: [{ learner: { use: 'cox' } }] }, /"cox" cannot be used/],
  [{ validation: [{ use: 'leave-one-site-out' }] }, /two sites/],
  [{ subgroups: ['grade'] }, /no clinical variable "grade"/],
  [{ survivalCut: 100 }, /needs a survival outcome/],
])('refuses %j by name', (settings, message) => {
  expect(() => analyseHere({ dataset }, settings)).toThrow(InputError)
  expect(() => analyseHere({ dataset }, settings)).toThrow(message)
})
