import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { InputError } from '../../../main/engine/input-error'
import { contributions } from '../../../main/engine/learning/contributions'
import { takePredictors, takeRows } from '../../../main/engine/learning/dataset'
import { explainPipeline, explanation } from '../../../main/engine/learning/explain'
import { fittedPipeline, holdsTrainingRows } from '../../../main/engine/learning/fitted'
import { learners } from '../../../main/engine/learning/learners'
import { predictSurvival } from '../../../main/engine/learning/predict'
import { selectors } from '../../../main/engine/learning/selectors'
import { steps } from '../../../main/engine/learning/steps'
import { range } from '../../../main/engine/learning/vectors'
import { auc } from '../../../main/engine/statistics/auc'
import { concordanceIndex } from '../../../main/engine/survival/concordance'
import {
  classes,
  column,
  datasetOf,
  fit,
  largestGap,
  predicted,
  survival,
  syntheticDataset,
} from '../../support/learning'

/** Required parameters, and smaller sizes than the defaults. */
const params = {
  intersection: { of: [{ use: 'lasso' }, { use: 'correlation' }] },
  positive: { learner: { use: 'lda' } },
  combat: { newSite: 'leave' },
  'random-forest': { trees: 30 },
  'survival-forest': { trees: 30, minLeaf: 4 },
  boosting: { rounds: 20, subsample: 0.8 },
  network: { iterations: 40 },
  partitioning: { minLeaf: 8 },
}
const choice = (use) => ({ use, ...params[use] })
const cases = [
  ...steps.map((entry) => ({ entry, settings: { steps: [choice(entry.id)] } })),
  ...selectors.map((entry) => ({ entry, settings: { selectors: [choice(entry.id)] } })),
  ...learners.map((entry) => ({ entry, settings: { learner: choice(entry.id) } })),
  {
    entry: { id: 'svm (rbf)', outcomes: ['classes'] },
    settings: { learner: { use: 'svm', kernel: 'rbf' } },
  },
].flatMap(({ entry: { id, outcomes }, settings }) =>
  outcomes
    .flatMap((kind) => (kind === 'classes' ? [2, 3] : [0]))
    .map((classCount) => ({ id, settings, classCount })),
)

const [trainingRows, heldOutRows] = [range(80), range(140).slice(80)]
const saved = (fitted) => fittedPipeline.parse(JSON.parse(JSON.stringify(fitted)))

function expectUsable(fitted, data) {
  const found = predicted(saved(fitted), data)
  expect(found.every(Number.isFinite)).toBe(true)
  explanation.parse(explainPipeline(fitted))
  expect(contributions(fitted, data).values.every((row) => row.every(Number.isFinite))).toBe(true)
  if (fitted.outcome.kind === 'survival') {
    const curves = predictSurvival(fitted, data, [0, 300, 600])
    expect(curves.every((s, i) => (i % 3 ? s >= 0 && s <= curves[i - 1] : s === 1))).toBe(true)
    return
  }
  const k = fitted.outcome.classes.length
  const sums = range(data.rowCount).map((row) =>
    found.subarray(row * k, row * k + k).reduce((a, b) => a + b),
  )
  expect(found.every((p) => p >= 0 && p <= 1)).toBe(true)
  expect(
    largestGap(
      sums,
      sums.map(() => 1),
    ),
  ).toBeLessThan(1e-12)
}

describe.each(cases)(
  '$id with $classCount classes (0 is survival)',
  ({ id, settings, classCount }) => {
    const data = syntheticDataset(classCount, { rows: 140 })
    const training = takeRows(data, trainingRows)
    const heldOut = takePredictors(data, heldOutRows)
    let fitted
    const once = () => (fitted ??= fit(training, settings))

    test('learns a planted signal', () => {
      const found = predicted(once(), heldOut)
      const outcome = takeRows(data, heldOutRows).outcome
      const score = classCount
        ? auc(
            found.filter((_, i) => i % classCount === 0),
            outcome.labels.map((label) => label === 0),
          )
        : concordanceIndex(found, outcome)
      expect(score).toBeGreaterThan(0.68)
    })

    test('is repeatable, is blind to held-out rows, and leaves its input alone', () => {
      const changed = structuredClone(data)
      for (const row of heldOutRows) {
        for (const { values } of [...changed.columns, ...changed.replicates[0]]) values[row] = 1e6
        changed.sites[row] = 'elsewhere'
        ;(changed.outcome.labels ?? changed.outcome.days)[row] = 1
      }
      expect(fit(takeRows(changed, trainingRows), settings)).toEqual(once())
      expect(training).toEqual(takeRows(data, trainingRows))
    })

    test('survives saving, and needs only the columns that it lists', () => {
      const loaded = saved(once())
      const columns = heldOut.columns.filter(({ name }) =>
        loaded.inputs.some((input) => input.name === name),
      )
      expect(predicted(loaded, { ...heldOut, columns: columns.reverse() })).toEqual(
        predicted(once(), heldOut),
      )
      expectUsable(once(), heldOut)
    })

    test('predicts a row the same alone as among others', () => {
      const alone = predicted(once(), takePredictors(heldOut, [7]))
      expect(alone).toEqual(predicted(once(), heldOut).slice(7 * alone.length, 8 * alone.length))
    })

    test('holds no patient id or event time, and says whether it holds rows', () => {
      const text = JSON.stringify(once())
      expect(text).not.toContain('patient-')
      expect([...(data.outcome.days ?? [])].filter((day) => text.includes(String(day)))).toEqual([])
      expect(holdsTrainingRows(once())).toBe(id === 'knn' || id === 'svm (rbf)')
    })

    test('copes with constant, empty, infinite, duplicated and separating columns', () => {
      const [first] = training.columns
      const awkward = [
        column(
          'constant',
          first.values.map(() => 7),
        ),
        column(
          'empty',
          first.values.map(() => NaN),
          'covariate',
        ),
        column(
          'infinite',
          first.values.map((value, row) => (row % 9 ? value : Infinity)),
        ),
        column('__proto__', first.values),
        column('giveaway', training.outcome.labels ?? training.outcome.days, 'covariate'),
      ]
      const rows = { ...training, columns: [...training.columns, ...awkward] }
      const result = fit(rows, settings)
      expect(result.inputs.filter(({ name }) => name === 'constant' || name === 'empty')).toEqual(
        [],
      )
      expectUsable(result, rows)
    })

    test('copes with any tiny table', () => {
      const cell = fc.constantFrom(0, 1, 1, 2.5, -40, NaN)
      const row = fc.tuple(fc.nat(2), fc.nat(3), cell, cell, cell)
      fc.assert(
        fc.property(fc.array(row, { minLength: 1, maxLength: 9 }), (rows) => {
          const field = (j) => rows.map((values) => values[j])
          const columns = [
            column('a', field(2)),
            column('b', field(3)),
            column('c', field(4), 'covariate'),
          ]
          const outcome = classCount
            ? classes(
                field(0).map((label) => label % classCount),
                classCount,
              )
            : survival(field(1), field(0).map(Boolean))
          const tiny = {
            ...datasetOf(columns, outcome),
            sites: field(1).map(String),
            replicates: [columns],
          }
          const isRead = ({ values }) => values.filter(Number.isFinite).length >= 3
          if (id === 'robustness' && !columns.some(isRead))
            expect(() => fit(tiny, settings)).toThrow('for 3 patients or more')
          else expectUsable(fit(tiny, settings), tiny)
        }),
        { seed: 1, numRuns: 12 },
      )
    })
  },
)

test.each([...steps, ...selectors, ...learners])(
  '$id documents itself and its parameters',
  ({ doc, params }) => {
    expect(doc.length).toBeGreaterThan(40)
    for (const schema of Object.values(params.shape)) expect(helpOf(schema)).toBeTruthy()
  },
)

const helpOf = (schema) =>
  schema.description ?? (schema.def.innerType && helpOf(schema.def.innerType))

test('an entry for the other kind of outcome is refused by name', () => {
  const attempt = () => fit(syntheticDataset(0), { selectors: [{ use: 't-test' }] })
  expect(attempt).toThrow(InputError)
  expect(attempt).toThrow(/"t-test" cannot be used when the outcome is survival.*univariate-cox/)
})
