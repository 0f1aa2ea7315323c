import { expect, test } from 'vitest'
import { correlation } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { kaplanMeier } from '../../../main/engine/survival/kaplan-meier'
import { takeSurvival } from '../../../main/engine/survival/survival'
import { runExhibits } from '../../../main/report/figures'
import { comparisonExhibits } from '../../../main/report/figures/external'
import { svgOf } from '../../../main/report/markup'
import { column } from '../../support/learning'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const validation = [{ use: 'k-fold', repeats: 1 }]
const quick = (use) => ({ validation, models: [{ learner: { use } }] })
const resultsOf = (dataset, settings) => analyseHere({ dataset }, settings).results
const withColumns = (cohort, ...columns) => ({
  ...cohort,
  columns: [...cohort.columns, ...columns],
})

test('adjusting removes the ratio of a feature that only repeats a covariate, and keeps a real one', () => {
  // Two normal classes 1 apart have a log odds ratio of 1 for each unit, and a spread of √1.25.
  const cohort = syntheticCohort({ sizes: [300, 300], features: 2, informative: 2, effect: 1 })
  const [first, second] = cohort.columns
  const age = column('age', first.values, 'covariate')
  const ratioOf = (feature) =>
    resultsOf(
      { ...cohort, columns: [feature, age] },
      { ...quick('lda'), arms: [{ name: 'a', covariates: false }] },
    ).scoreRatios[0].ratios[0]
  const random = new Random(1)
  const echo = ratioOf(
    column(
      'echo',
      first.values.map((value) => value + random.normal()),
    ),
  )
  expect(echo.unadjusted.low).toBeGreaterThan(1.3)
  expect(echo.adjusted.p).toBeGreaterThan(0.05)
  const { adjusted } = ratioOf(second)
  expect(Math.abs(Math.log(adjusted.value) - Math.sqrt(1.25))).toBeLessThan(0.25)
})

test("a covariate inside the model gives the features' score no credit", () => {
  const cohort = syntheticCohort({ sizes: [100, 100], features: 4, informative: 1, effect: 2 })
  const columns = cohort.columns.with(0, column('age', cohort.columns[0].values, 'covariate'))
  const { headline, scoreRatios } = resultsOf({ ...cohort, columns }, quick('lda'))
  expect(headline.low).toBeGreaterThan(0.8)
  expect(scoreRatios[0].ratios[0].unadjusted.low).toBeLessThan(1)
})

test('a hold-out counts only its tested patients, and a score that parts them has a shrunken ratio', () => {
  const cohort = syntheticCohort({ features: 2, informative: 1, effect: 6 })
  const results = resultsOf(cohort, { ...quick('lda'), validation: [{ use: 'hold-out' }] })
  const { unadjusted } = results.scoreRatios[0].ratios[0]
  expect(unadjusted.isShrunk).toBe(true)
  expect(unadjusted.value).toBeLessThan(100)
  const { rows } = runExhibits(results).tables.find(({ id }) => id === 'group-calibration')
  expect(rows[0][1]).toBe(18)
})

test('leave-one-out gives no ratio of its own, and takes it from the folds of another scheme', () => {
  const cohort = syntheticCohort({ sizes: [15, 15], features: 2, informative: 1 })
  const ratiosOf = (...schemes) =>
    resultsOf(cohort, { ...quick('lda'), validation: schemes }).scoreRatios
  expect(ratiosOf({ use: 'leave-one-out' })).toEqual([])
  expect(ratiosOf({ use: 'leave-one-out' }, ...validation)).toEqual(ratiosOf(...validation))
  expect(ratiosOf(...validation)[0].ratios).toHaveLength(1)
})

test("a regression's contributions are its terms, whichever class is predicted", () => {
  const cohort = syntheticCohort({ features: 3, informative: 1 })
  const { contributions, formula } = resultsOf(cohort, quick('lda'))
  const [leading] = contributions.outcomes[0].features
  const { values } = cohort.columns[0]
  const mean = values.reduce((a, b) => a + b) / values.length
  const { coefficient } = formula.equations[0].terms[0]
  expect(leading.name).toBe('f0')
  expect(leading.contributions).toEqual(
    Array.from(values, (value) => expect.closeTo(coefficient * (value - mean), 2)),
  )
  expect(correlation(leading.percentiles, leading.contributions)).toBeGreaterThan(0.9)
})

test('several classes, voting members and leave-one-out have every exhibit, and older results have none', () => {
  const cohort = syntheticCohort({
    sizes: [8, 8, 8],
    features: 30,
    informative: 1,
    effect: 3,
    rows: 2,
  })
  const results = resultsOf(cohort, {
    validation: [{ use: 'leave-one-out' }, ...validation],
    models: [{ learner: { use: 'naive-bayes' } }, { learner: { use: 'cart' } }],
    combine: { models: 'vote' },
  })
  expect(results.contributions.outcomes.map(({ features }) => features[0].name)).toEqual([
    'f0',
    'f0',
    'f0',
  ])
  expect(results.scoreRatios[0].ratios).toHaveLength(3)
  const idsOf = (own) => {
    const { figures, tables } = runExhibits(JSON.parse(JSON.stringify(own)))
    return [...figures, ...tables].map(({ id }) => id)
  }
  const added = ['score-ratios', 'contributions-3', 'group-calibration', 'sample-size']
  expect(idsOf(results)).toEqual(expect.arrayContaining(added))
  for (const figure of runExhibits(results).figures.filter(({ id }) => added.includes(id)))
    expect(svgOf(figure)).not.toContain('NaN')
  const absent = [
    'forecasts',
    'groups',
    'scoreRatios',
    'contributions',
    'reliability',
    'sampleSize',
  ]
  const older = {
    ...Object.fromEntries(Object.entries(results).filter(([key]) => !absent.includes(key))),
    signature: { ...results.signature, formula: undefined, calibration: undefined },
  }
  expect(idsOf(older).filter((id) => [...added, 'signature'].includes(id))).toEqual(['signature'])
})

test("a group's decisions and calibration are those of counting its predictions", () => {
  const cohort = syntheticCohort({ sizes: [90, 40], features: 3, informative: 1 })
  const isRare = (row) => row % 8 === 0
  const sex = {
    ...column(
      'sex',
      cohort.patients.map((_, row) => Number(isRare(row))),
      'covariate',
    ),
    levels: ['F', 'M'],
  }
  const results = resultsOf(withColumns(cohort, sex), quick('lda'))
  const [[common], [rare]] = results.groups[0].groups.map(({ forecasts }) => forecasts)
  const { scores, predicted } = results.validations[0].overall.outOfFold
  const rows = [...cohort.patients.keys()].filter((row) => !isRare(row))
  const count = (label, call) =>
    rows.filter((row) => cohort.outcome.labels[row] === label && predicted[row] === call).length
  const share = (part, rest) => ({ value: expect.closeTo(part / (part + rest), 12) })
  expect(common).toMatchObject({
    cases: 35,
    controls: 78,
    isTooSmall: false,
    sensitivity: share(count(1, 1), count(1, 0)),
    specificity: share(count(0, 0), count(0, 1)),
    positivePredictiveValue: share(count(1, 1), count(0, 1)),
    negativePredictiveValue: share(count(0, 0), count(1, 0)),
    predicted: expect.closeTo(
      rows.reduce((total, row) => total + scores[row][1], 0) / rows.length,
      12,
    ),
  })
  expect(results.forecasts[0].sensitivity).toEqual(
    results.validations[0].overall.scores.classes[1].sensitivity,
  )
  expect(common.slope.low < 1 && common.slope.high > 1).toBe(true)
  expect(rare).toMatchObject({ cases: 5, isTooSmall: true, slope: null })
  const table = runExhibits(results).tables.find(({ id }) => id === 'group-classification')
  expect(table.rows.map(([name]) => name)).toEqual(['All patients', 'sex: F', 'sex: M *'])
})

test("a site's observed risk is its own Kaplan-Meier estimate, and none beyond its follow-up", () => {
  const cohort = withSurvival(syntheticCohort({ sizes: [60, 60], features: 3, informative: 1 }))
  const { days, events } = cohort.outcome
  const sites = cohort.patients.map((_, row) =>
    days[row] < 300 && !events[row] && row % 2 ? 'brief' : 'long',
  )
  const results = resultsOf({ ...cohort, sites }, { ...quick('cox'), horizonsDays: [300] })
  const [brief, long] = results.validations[0].sites.each
  expect(brief.forecasts).toEqual([])
  const own = takeSurvival(
    cohort.outcome,
    [...sites.keys()].filter((row) => sites[row] === 'long'),
  )
  const { survival } = kaplanMeier(own).findLast(({ day }) => day <= 300)
  expect(long.forecasts[0].observed.value).toBeCloseTo(1 - survival, 10)
})

test('an external validation has the adjusted ratio and the tables of groups', async () => {
  const { train, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(80), {}, survivalTable)
  const { validation: external } = await validate(modelPath, syntheticRows(120, 2), {
    subgroups: ['sex'],
  })
  const [{ adjusted, covariates, fullyAdjusted }] = external.scoreRatios
  expect(adjusted.low).toBeGreaterThan(1.5)
  expect(covariates.map(({ name }) => name)).toEqual(['age', 'sex: F against M'])
  expect(fullyAdjusted.variables).toEqual(['site'])
  const { rows } = comparisonExhibits(external).tables.find(({ id }) => id === 'group-calibration')
  expect(rows.map(([name]) => name)).toEqual([
    'All patients',
    'site: North',
    'site: South',
    'sex: F',
    'sex: M',
  ])
})
