import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { InputError } from '../../../main/engine/input-error'
import { contributions } from '../../../main/engine/learning/contributions'
import { takeRows } from '../../../main/engine/learning/dataset'
import { explainPipeline } from '../../../main/engine/learning/explain'
import { fittedPipeline } from '../../../main/engine/learning/fitted'
import { frontFitter } from '../../../main/engine/learning/front'
import { fitLearner } from '../../../main/engine/learning/pipeline'
import { pipelineSettings } from '../../../main/engine/learning/settings'
import { selectMedian, selectQuantiles } from '../../../main/engine/statistics/selection'
import { range } from '../../../main/engine/learning/vectors'
import {
  argMax,
  mean,
  median,
  order,
  quantile,
  sum,
} from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import {
  classes,
  column,
  datasetOf,
  fit,
  largestGap,
  predicted,
  syntheticDataset,
} from '../../support/learning'

const data = syntheticDataset(2)

test('sharing a front gives the same pipelines as fitting each alone', () => {
  const frontOf = frontFitter(data, new Random(1))
  for (const threshold of [0.1, 0.9])
    for (const learner of [{ use: 'svm' }, { use: 'random-forest', trees: 5 }]) {
      const settings = pipelineSettings.parse({
        steps: [{ use: 'smote' }],
        selectors: [{ use: 'lasso' }, { use: 'correlation', threshold }],
        learner,
      })
      expect(fitLearner(frontOf(settings), settings.learner, new Random(1))).toEqual(
        fit(data, settings),
      )
    }
})

test('a class that training lacks gets probability 0', () => {
  const three = syntheticDataset(3)
  const fitted = fit(
    takeRows(
      three,
      range(90).filter((row) => three.outcome.labels[row] !== 1),
    ),
  )
  expect(predicted(fitted, three).filter((_, i) => i % 3 === 1)).toEqual(new Float64Array(90))
  expect(fitted.notes).toEqual([expect.stringContaining('class "1"')])
})

test('two columns of one name are refused', () => {
  expect(() => fit({ ...data, columns: [...data.columns, data.columns[0]] })).toThrow(/named "f0"/)
})

test('a missing column, text for a number and an absurd value are refused by name', () => {
  const fitted = fit(data, { learner: { use: 'naive-bayes' } })
  const [first, ...rest] = data.columns
  const attempt =
    (...columns) =>
    () =>
      predicted(fitted, { ...data, columns: [...columns, ...rest] })
  expect(attempt()).toThrow(/needs the column "f0"/)
  expect(attempt({ ...first, levels: ['high'] })).toThrow(/numbers in the column "f0"/)
  expect(attempt({ ...first, values: first.values.with(4, 1e300) })).toThrow(
    /Row 5 has values too large/,
  )
})

test('the network and the RBF SVM learn what no line can', () => {
  const [x, y] = data.columns.map(({ values }) =>
    values.map((value) => Math.sign(value - median(values))),
  )
  const xor = datasetOf(
    [column('x', x), column('y', y)],
    classes([...x].map((value, row) => Number(value === y[row]))),
  )
  for (const learner of [
    { use: 'network', decay: 0.1 },
    { use: 'svm', kernel: 'rbf' },
  ]) {
    const positive = predicted(fit(xor, { learner }), xor).filter((_, i) => i % 2)
    expect(largestGap(positive, xor.outcome.labels)).toBeLessThan(0.15)
  }
})

test('LDA is unmoved by collinear columns, and uses one that is constant within classes', () => {
  const [a, b] = data.columns
  const lda = (...columns) =>
    predicted(fit({ ...data, columns }, { learner: { use: 'lda' } }), { ...data, columns })
  const both = column(
    'sum',
    a.values.map((value, row) => value + b.values[row]),
  )
  expect(largestGap(lda(a, b, both, { ...a, name: 'copy' }), lda(a, b))).toBeLessThan(1e-9)
  const exact = lda(a, column('label', data.outcome.labels)).filter((_, i) => i % 2)
  expect(largestGap(exact, data.outcome.labels)).toBeLessThan(1e-9)
})

describe('explanations', () => {
  const numeric = { ...data, columns: data.columns.slice(0, -1) }
  const valueOf = (name, row) => numeric.columns.find((each) => each.name === name).values[row]
  const logOdds = (fitted) =>
    predicted(fitted, numeric)
      .filter((_, i) => i % 2)
      .map((p) => Math.log(p / (1 - p)))

  test("a linear model's equation works on the original values", () => {
    const fitted = fit(numeric, { learner: { use: 'logistic' } })
    const [{ intercept, terms, ...subject }] = explainPipeline(fitted).weights
    const byHand = range(90).map(
      (row) => intercept + sum(terms.map(({ name, perUnit }) => perUnit * valueOf(name, row))),
    )
    expect(subject).toEqual({ class: '1', versus: '0' })
    expect(largestGap(byHand, logOdds(fitted))).toBeLessThan(1e-6)
  })

  test("a tree's thresholds work on the original values", () => {
    const fitted = fit(numeric, { learner: { use: 'cart' } })
    const { tree } = explainPipeline(fitted)
    const walk = (row, { split, probabilities } = tree[0]) =>
      split
        ? walk(row, tree[valueOf(split.name, row) <= split.threshold ? split.left : split.right])
        : probabilities
    expect(range(90).flatMap((row) => walk(row))).toEqual([...predicted(fitted, numeric)])
  })

  test.each(['blend', 'logistic', 'lda', 'boosting', 'random-forest'])(
    "%s's contributions add up to its score, less a constant",
    (use) => {
      const fitted = fit(numeric, { learner: { use } })
      const { values, classes, scale } = contributions(fitted, numeric)
      const scores =
        scale === 'log-odds' ? logOdds(fitted) : predicted(fitted, numeric).filter((_, i) => i % 2)
      const rest = scores.map(
        (score, row) => score - (classes[row] === '1' ? 1 : -1) * sum(values[row]),
      )
      expect(
        largestGap(
          rest,
          rest.map(() => rest[0]),
        ),
      ).toBeLessThan(1e-6)
    },
  )

  test.each(['blend', 'logistic', 'random-forest', 'naive-bayes', 'network', 'knn'])(
    '%s credits a planted feature most',
    (use) => {
      const fitted = fit(numeric, { learner: { use }, covariates: 'compete' })
      const { names, values } = contributions(fitted, numeric)
      expect(names[argMax(names.map((_, j) => mean(values.map((row) => row[j]))))]).toMatch(/f[01]/)
      if (use !== 'knn') expect(explainPipeline(fitted).importances[0].name).toMatch(/f[01]/)
    },
  )
})

describe('a stored pipeline', () => {
  const steps = [{ use: 'combat' }, { use: 'pca', components: 2 }]
  const small = syntheticDataset(3, { rows: 24, features: 2 })

  /** The parent and key of every value in it. */
  const slotsOf = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
      : []

  test.each([
    { use: 'blend', trees: 2 },
    { use: 'lda' },
    { use: 'random-forest', trees: 2 },
    { use: 'naive-bayes' },
    { use: 'knn' },
    { use: 'svm', kernel: 'rbf' },
    { use: 'network', units: 2 },
  ])('of $use with any one value damaged is refused or still runs', (learner) => {
    const text = JSON.stringify(fit(small, { steps, learner }))
    fc.assert(
      fc.property(
        fc.nat(),
        fc.constantFrom(-1, 0, 1, 77, 'other', null, [], 'remove'),
        (pick, damage) => {
          const damaged = JSON.parse(text)
          const slots = slotsOf(damaged)
          const [parent, key] = slots[pick % slots.length]
          if (damage === 'remove' && Array.isArray(parent)) parent.splice(Number(key), 1)
          else parent[key] = damage
          const { data: loaded } = fittedPipeline.safeParse(damaged)
          try {
            if (loaded) expect(sum(predicted(loaded, small))).toBeCloseTo(small.rowCount, 6)
          } catch (error) {
            if (!(error instanceof InputError)) throw error
          }
        },
      ),
      { seed: 1, numRuns: 150 },
    )
  })

  test('is refused with a loop in a tree, an index out of range or an unknown key', () => {
    const accepts = (change) => {
      const fitted = fit(data, { learner: { use: 'cart' } })
      change(fitted.model, fitted)
      return fittedPipeline.safeParse(fitted).success
    }
    expect(accepts(() => {})).toBe(true)
    expect(accepts((model) => (model.trees[0].right[0] = 0))).toBe(false)
    expect(accepts((model) => (model.trees[0].feature[0] = 99))).toBe(false)
    expect(accepts((model) => (model.script = ''))).toBe(false)
    expect(accepts((_, fitted) => fitted.inputs.pop())).toBe(false)
  })
})

test('the quick order, median and quartiles are the plain ones', () => {
  const number = fc.oneof(fc.double({ noNaN: true, min: -1e300, max: 1e300 }), fc.nat(5), fc.nat())
  fc.assert(
    fc.property(fc.array(number, { minLength: 1, maxLength: 400, size: 'max' }), (list) => {
      const values = Float64Array.from(list)
      expect([...order(values)]).toEqual(
        [...list.keys()].sort((a, b) => list[a] - list[b] || a - b),
      )
      const [found, expected] = [selectMedian(values.slice()), median(values)]
      expect(Math.abs(found - expected)).toBeLessThanOrEqual(1e-15 * Math.abs(expected) + 1e-300)
      const shares = [0.25, 0.5, 0.75]
      expect(selectQuantiles(values.slice(), shares).map((value) => value + 0)).toEqual(
        shares.map((share) => quantile(values, share) + 0),
      )
    }),
    { seed: 1 },
  )
})
