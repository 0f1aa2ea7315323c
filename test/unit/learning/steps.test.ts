import { describe, expect, test } from 'vitest'
import { takePredictors, takeRows } from '../../../main/engine/learning/dataset'
import { transformPipeline } from '../../../main/engine/learning/model-inputs'
import { predictPipeline } from '../../../main/engine/learning/predict'
import { classTotals, valuesOf } from '../../../main/engine/learning/training'
import { moments, range } from '../../../main/engine/learning/vectors'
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

const unscaled = { use: 'scale', method: 'none' }
const prepared = (data, ...steps) => frontOf(data, { steps }).training
const plain = (training) =>
  Object.fromEntries(training.columns.map(({ name, values }) => [name, [...values]]))

test('imputation fills gaps with the median and drops useless features', () => {
  const columns = [
    column('gaps', [1, NaN, 10, -Infinity, 2, 4]),
    column('rounding', [0.3, 0.1 + 0.2, 0.3, 0.3, 0.3, 0.3]),
    column('sparse', [1, 2, NaN, NaN, NaN, NaN]),
    column('sparse covariate', [1, 2, NaN, NaN, NaN, NaN], 'covariate'),
  ]
  expect(plain(prepared(datasetOf(columns, classes([0, 0, 0, 1, 1, 1])), unscaled))).toEqual({
    gaps: [1, 3, 10, 3, 2, 4],
    'sparse covariate': [1, 2, 1.5, 1.5, 1.5, 1.5],
    'sparse covariate=missing': [0, 0, 1, 1, 1, 1],
  })
})

test.each([
  ['robust', [-1, -0.5, 0, 0.5, 4]],
  ['range', [0, 0.1, 0.2, 0.3, 1]],
])('%s scaling', (method, expected) => {
  const data = datasetOf([column('x', [10, 11, 12, 13, 20])], classes([0, 0, 0, 1, 1]))
  expect(plain(prepared(data, { use: 'scale', method })).x).toEqual(expected)
})

describe('encoding', () => {
  const grade = { ...column('grade', [0, 0, 1, 1, 1, 2, NaN]), levels: ['2', 'High', 'CANARY'] }
  const data = datasetOf(
    [grade, column('grade=2', [1, 2, 3, 4, 5, 6, 7])],
    classes([1, 1, 0, 0, 0, 1, 0]),
  )
  const fitted = fit(data, { steps: [unscaled], learner: { use: 'lda' } })

  test('takes the commonest level as reference, avoids taken names, and stores no rare level', () => {
    expect(plain(transformPipeline(fitted, data))['grade=2′']).toEqual([1, 1, 0, 0, 0, 0.4, 0.4])
    expect(JSON.stringify(fitted)).not.toContain('CANARY')
  })

  test('matches levels by name in another table, and reports unknown ones', () => {
    const other = (grade) => ({ rowCount: 3, columns: [grade, column('grade=2', [1, 1, 1])] })
    const text = other({ ...column('grade', [2, 0, 1]), levels: ['HIGH', 'new', '2'] })
    expect(plain(transformPipeline(fitted, text))['grade=2′']).toEqual([1, 0, 0.4])
    expect(predictPipeline(fitted, text).notes).toEqual([
      expect.stringMatching(/In 1 of the rows, "grade".*average effect/),
    ])
    expect(
      plain(transformPipeline(fitted, other(column('grade', [2, NaN, 2]))))['grade=2′'],
    ).toEqual([1, 0.4, 1])
  })
})

describe('ComBat', () => {
  const site = range(24).map((i) => Math.min(Math.floor(i / 6), 2))
  const age = site.map((s, i) => 40 + ((i * 7) % 30) + 3 * s)
  const features = range(5).map((j) =>
    column(
      `f${j}`,
      site.map(
        (s, i) =>
          Math.sin(1 + i * (j + 2) * 1.3) * (1 + (s * (j + 1)) / 10) +
          (s * (j - 1)) / 2 +
          age[i] / 50,
      ),
    ),
  )
  const data = {
    ...datasetOf(
      [...features, column('age', age, 'covariate')],
      classes(site.map((_, i) => i % 2)),
    ),
    sites: site.map((s) => 'ABC'[s]),
  }

  test('agrees with neuroCombat, which stops iterating at 1e-4', () => {
    const found = valuesOf(takePredictors(prepared(data, { use: 'combat' }, unscaled), [0, 8, 20]))
    const expected = [
      1.182735, 1.078368, 1.008848, 1.783537, 2.203058, 0.762735, 2.51134, 0.757902, 0.670167,
      1.556862, 2.55721, 2.068859, 3.348755, 4.130548, 3.248453,
    ]
    expect(
      largestGap(
        found.slice(0, 5).flatMap((values) => [...values]),
        expected,
      ),
    ).toBeLessThan(1e-4)
  })

  test('leaves a site of one patient as it is, and so stores nothing of their row', () => {
    const lone = { ...data, sites: data.sites.with(0, 'Z') }
    const fitted = fit(lone, { steps: [{ use: 'combat' }, unscaled], learner: { use: 'lda' } })
    const found = plain(transformPipeline(fitted, takePredictors(lone, [0])))
    for (const { name, values } of features) expect(found[name][0]).toBeCloseTo(values[0], 12)
    expect(fitted.notes.join()).toContain('"Z" has one training patient')
  })

  test('treats a new site as it was told to', () => {
    const [known, third] = [takeRows(data, range(12)), takePredictors(data, range(24).slice(12))]
    const under = (newSite) =>
      fit(known, {
        steps: [{ use: 'combat', newSite, keepCovariates: false }, unscaled],
        learner: { use: 'lda' },
      })
    expect(() => predicted(under(undefined), third)).toThrow(
      /not fitted to the site "C".*merged with another/,
    )
    expect(plain(transformPipeline(under('leave'), third))).toEqual(plain(third))
    expect(predictPipeline(under('leave'), third).notes).toEqual([
      expect.stringContaining('left as they are'),
    ])
    const estimated = transformPipeline(under('estimate'), third).columns[4].values
    expect(moments(estimated).mean).toBeCloseTo(moments(known.columns[4].values).mean, 10)
    expect(() => predicted(under('estimate'), takePredictors(third, [0]))).toThrow(
      /too few rows to estimate it: 1/,
    )
    expect(() => predicted(under('leave'), { ...third, sites: undefined })).toThrow(
      /needs the site/,
    )
  })
})

test('the robustness step drops the feature that a second reader does not repeat', () => {
  const data = syntheticDataset(2, { features: 3 })
  data.replicates[0][1].values.reverse()
  expect(Object.keys(plain(prepared(data, { use: 'robustness' })))).toEqual([
    'f0',
    'f2',
    'age',
    expect.stringContaining('sex='),
  ])
  expect(() => prepared({ ...data, replicates: undefined }, { use: 'robustness' })).toThrow(
    /second reader/,
  )
})

describe('balancing', () => {
  const x = [0, 1, 2, 3, 4, 5, 20, 22]
  const data = datasetOf(
    [
      column('x', x),
      column(
        'y',
        x.map((value) => 3 * value),
      ),
    ],
    classes([0, 0, 0, 0, 0, 0, 1, 1]),
  )

  test('class weights make the classes equal', () => {
    const { outcome, weights } = prepared(data, { use: 'class-weights' })
    expect(largestGap(classTotals(outcome, weights), [4, 4])).toBeLessThan(1e-12)
  })

  test("SMOTE adds rows between the small class's own, under their patients' names", () => {
    const grown = prepared(data, { use: 'smote' }, unscaled)
    const { x, y } = plain(grown)
    expect(classTotals(grown.outcome)).toEqual([6, 6])
    expect(x.slice(8).every((value) => value > 20 && value < 22)).toBe(true)
    expect(
      largestGap(
        y,
        x.map((value) => 3 * value),
      ),
    ).toBeLessThan(1e-12)
    expect(new Set(grown.patients.slice(8))).toEqual(new Set(['patient-6', 'patient-7']))
  })
})

test('the robustness step passes over a reader of only two patients', () => {
  const data = syntheticDataset(2, { features: 3 })
  const sparse = data.replicates[0].map((own) => ({
    ...own,
    values: own.values.slice().fill(NaN, 2),
  }))
  const robust = prepared(
    { ...data, replicates: [...data.replicates, sparse] },
    { use: 'robustness' },
  )
  expect(Object.keys(plain(robust)).slice(0, 3)).toEqual(['f0', 'f1', 'f2'])
})
