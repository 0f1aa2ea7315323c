import { describe, expect, test } from 'vitest'
import { takeRows } from '../../../main/engine/learning/dataset'
import { coxScoreTests } from '../../../main/engine/learning/selectors/association'
import { range } from '../../../main/engine/learning/vectors'
import { sum } from '../../../main/engine/statistics/descriptive'
import { fitCox } from '../../../main/engine/survival/cox'
import {
  classes,
  column,
  datasetOf,
  fit,
  frontOf,
  largestGap,
  predicted,
  syntheticDataset,
} from '../../support/learning'

const kept = (data, ...selectors) =>
  frontOf(data, { selectors })
    .training.columns.filter(({ role }) => role === 'feature')
    .map(({ name }) => name)

describe('among 60 noise features', () => {
  const wide = (classCount) => syntheticDataset(classCount, { rows: 200, features: 62 })

  test.each([
    [{ use: 't-test', correction: 'bonferroni' }, 3],
    [{ use: 'mann-whitney', atMost: 2 }, 2],
    [{ use: 'anova', alpha: 1e-300, atLeast: 2 }, 3],
    [{ use: 'univariate-cox', alpha: 0.001 }, 0],
    [{ use: 'lasso', penalty: 0.1 }, 3],
    [{ use: 'lasso', penalty: 0.1, regression: 'logistic' }, 2],
    [{ use: 'lasso', penalty: 0.2 }, 0],
    [{ use: 'entropy-mdl', atMost: 2 }, 3],
    [{ use: 'cfs', locallyPredictive: false }, 2],
    [{ use: 'intersection', of: [{ use: 'anova', alpha: 0.001 }, { use: 'correlation' }] }, 2],
  ])('%j finds the two planted ones', (selector, classCount) => {
    expect(kept(wide(classCount), selector)).toEqual(['f0', 'f1'])
  })

  test('no correction keeps more than false-discovery control', () => {
    const count = (correction) => kept(wide(2), { use: 't-test', alpha: 0.2, correction }).length
    expect(count('none')).toBeGreaterThan(count('fdr'))
  })
})

test('a rescaled copy of a feature is passed over', () => {
  const data = syntheticDataset(2, { rows: 200, features: 2 })
  data.columns.push(
    column(
      'copy',
      data.columns[0].values.map((value) => 5 - 3 * value),
    ),
  )
  for (const selector of [
    { use: 'correlation' },
    { use: 'mrmr' },
    { use: 'positive', learner: { use: 'lda' } },
  ])
    expect(
      kept(data, selector)
        .map((name) => name.replace('copy', 'f0'))
        .sort(),
    ).toEqual(['f0', 'f1'])
  expect(kept(data, { use: 'correlation', threshold: 1 })).toHaveLength(3)
})

test('PCA-VIP follows its formula, and keeps its whole ranking', () => {
  // a and its copy make one component and b another. Their t′y are 3√2 and 1; their t′t, 16 and 8.
  const a = [1, 1, 1, 1, -1, -1, -1, -1]
  const b = [1, 1, -1, -1, 1, 1, -1, -1]
  const labels = [1, 1, 1, 0, 0, 0, 0, 0]
  const data = datasetOf([column('b', b), column('a', a), column('copy', a)], classes(labels))
  const [{ scores }] = fit(data, { selectors: [{ use: 'pca-vip', count: 1 }] }).selection
  const [first, second] = [(3 * Math.SQRT2) ** 2 / 16, 1 / 8]
  const expected = [first / 2, first / 2, second].map((share) =>
    Math.sqrt((3 * share) / (first + second)),
  )
  expect(scores.at(-1).name).toBe('b')
  expect(
    largestGap(
      scores.map(({ score }) => score),
      expected,
    ),
  ).toBeLessThan(1e-12)
  expect(sum(scores.map(({ score }) => score ** 2))).toBeCloseTo(3, 12)
})

test("the univariate Cox statistic is the fitted model's score test", () => {
  const { training } = frontOf(syntheticDataset(0))
  const expected = training.columns.map(({ values }) => fitCox([values], training.outcome).score)
  expect(
    largestGap(
      coxScoreTests(training).map(({ statistic }) => statistic),
      expected,
    ),
  ).toBeLessThan(1e-9)
})

test('inner folds keep a patient together, so repeating every row lets no more noise in', () => {
  const counts = range(4).map((seed) => {
    const noise = syntheticDataset(2, { rows: 40, features: 100, effect: 0, seed })
    const repeated = takeRows(
      noise,
      range(200).map((row) => row % 40),
    )
    const asStrangers = { ...repeated, patients: range(200).map(String) }
    const [once, together, apart] = [noise, repeated, asStrangers].map((data) =>
      kept(data, { use: 'lasso' }),
    )
    expect(together).toEqual(once)
    return apart.length - together.length
  })
  expect(sum(counts)).toBeGreaterThan(60)
})

describe('covariates', () => {
  const noise = syntheticDataset(2, { effect: 0 })
  const strict = [{ use: 't-test', alpha: 1e-9 }]
  const names = (settings) => fit(noise, settings).inputs.map(({ name }) => name)

  test('pass every selector and penalty unless they compete', () => {
    for (const settings of [{ selectors: strict }, { learner: { use: 'logistic', penalty: 10 } }]) {
      expect(names(settings)).toEqual(['age', 'sex'])
      expect(names({ ...settings, covariates: 'compete' })).toEqual([])
    }
  })

  test('when nothing is kept, everyone gets the class shares, and the model says so', () => {
    const fitted = fit(noise, { selectors: strict, covariates: 'compete', learner: { use: 'svm' } })
    const share = sum(noise.outcome.labels) / noise.rowCount
    expect(
      largestGap(predicted(fitted, { rowCount: 1, columns: [] }), [1 - share, share]),
    ).toBeLessThan(1e-12)
    expect(fitted.notes).toEqual([
      expect.stringContaining('kept no feature'),
      expect.stringContaining('same for everyone'),
    ])
  })
})

test.each([
  ['t-test', 2],
  ['mann-whitney', 2],
  ['univariate-cox', 0],
])("%s finds no more evidence in five copies of each patient's row", (use, classCount) => {
  const data = syntheticDataset(classCount, { rows: 30, features: 8 })
  const copies = takeRows(
    data,
    range(150).map((row) => row % 30),
  )
  const [once, repeated] = [data, copies].map((own) =>
    frontOf(own, { selectors: [{ use, alpha: 1 }] }).selection[0].scores.map(({ score }) => score),
  )
  expect(once).toHaveLength(8)
  expect(largestGap(once, repeated)).toBeLessThan(1e-9)
})
