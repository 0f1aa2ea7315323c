import { describe, expect, test } from 'vitest'
import { predictSurvival } from '../../../main/engine/learning/predict'
import { range } from '../../../main/engine/learning/vectors'
import { auc } from '../../../main/engine/statistics/auc'
import { mean } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { concordanceIndex } from '../../../main/engine/survival/concordance'
import { classes, column, datasetOf, fit, predicted, survival } from '../../support/learning'

/** Synthetic patients with independent normal features, and a known log odds or log hazard ratio. */
function cohort(seed, rows, { features, effect, hasCovariate = false, kind = 'classes' }) {
  const random = new Random(seed)
  const draw = () => range(rows).map(() => random.normal())
  const [age, ...x] = range(features + 1).map(draw)
  const truth = range(rows).map((row) => effect((j) => x[j][row], age[row]))
  const columns = x.map((values, j) => column(`f${j}`, values))
  if (hasCovariate) columns.push(column('age', age, 'covariate'))
  const times = truth.map((risk) => (-500 * Math.log(1 - random.uniform())) / Math.exp(risk))
  const outcome =
    kind === 'classes'
      ? classes(truth.map((logOdds) => Number(random.uniform() < 1 / (1 + Math.exp(-logOdds)))))
      : survival(
          times.map((time) => Math.min(time, 1000)),
          times.map((time) => Number(time < 1000)),
        )
  return { ...datasetOf(columns, outcome), truth }
}

const positives = (fitted, data) => predicted(fitted, data).filter((_, i) => i % 2)

function discrimination(fitted, data) {
  return data.outcome.kind === 'classes'
    ? auc(positives(fitted, data), data.outcome.labels)
    : concordanceIndex(predicted(fitted, data), data.outcome)
}

/** The mean score, on new patients, of models of several training cohorts. */
function meanScore(rows, design, prepare = (data) => data) {
  const others = cohort('new', 400, design)
  return mean(
    range(6).map((seed) => discrimination(fit(prepare(cohort(seed, rows, design))), others)),
  )
}

describe('the default model', () => {
  test.each(['classes', 'survival'])(
    'keeps what a covariate knows among 1,000 noise features: %s',
    (kind) => {
      const design = { features: 1000, effect: (_, age) => 1.5 * age, hasCovariate: true, kind }
      const ageAlone = meanScore(100, design, (data) => ({
        ...data,
        columns: data.columns.slice(-1),
      }))
      expect(ageAlone).toBeGreaterThan(0.75)
      expect(meanScore(100, design)).toBeGreaterThan(ageAlone - 0.01)
    },
  )

  test('does not credit the features with a bend in the effect of a covariate', () => {
    const design = { features: 5, effect: (_, age) => 2 * (age * age - 1), hasCovariate: true }
    expect(meanScore(200, design)).toBeLessThan(0.58)
  })

  test('finds one feature among a hundred, and an effect that no line can', () => {
    expect(meanScore(60, { features: 100, effect: (x) => 2 * x(0) })).toBeGreaterThan(0.78)
    expect(meanScore(200, { features: 10, effect: (x) => 2 * (x(0) ** 2 - 1) })).toBeGreaterThan(
      0.72,
    )
  })

  test('is hardly moved by a wild value in training', () => {
    const design = { features: 5, effect: (x) => 2 * x(0) }
    const spoiled = (data) => {
      data.columns[0].values[0] = -1e6
      return data
    }
    expect(meanScore(100, design, spoiled)).toBeGreaterThan(meanScore(100, design) - 0.01)
  })

  test('gives nearly the true probabilities, and claims little from noise', () => {
    const design = { features: 30, effect: (x) => x(0) + x(1) - x(2) - 1 }
    const others = cohort('new', 500, design)
    const found = positives(fit(cohort(1, 600, design)), others)
    const errors = others.truth.map((logOdds, row) => found[row] - 1 / (1 + Math.exp(-logOdds)))
    expect(Math.abs(mean(errors))).toBeLessThan(0.03)
    expect(mean(errors.map(Math.abs))).toBeLessThan(0.06)

    const noise = { features: 200, effect: () => 0 }
    const claims = range(12).map((seed) => {
      const training = cohort(seed, 100, noise)
      const share = mean(training.outcome.labels)
      return mean(
        positives(fit(training), cohort('new', 100, noise)).map((p) => Math.abs(p - share)),
      )
    })
    expect(mean(claims)).toBeLessThan(0.08)
  })

  test('gives nearly the true survival', () => {
    const design = { features: 30, effect: (x) => 0.7 * (x(0) - x(1)), kind: 'survival' }
    const others = cohort('new', 500, design)
    const found = predictSurvival(fit(cohort(1, 500, design)), others, [400])
    const errors = others.truth.map((risk, row) => found[row] - Math.exp(-0.8 * Math.exp(risk)))
    expect(Math.abs(mean(errors))).toBeLessThan(0.03)
    expect(mean(errors.map(Math.abs))).toBeLessThan(0.06)
  })

  test('reads at most 300 features, and has no leaf of fewer than five rows', () => {
    const { inputs, model } = fit(cohort(1, 80, { features: 1000, effect: (x) => 2 * x(0) }))
    expect(inputs).toHaveLength(300)
    expect(Math.min(...model.trees.flatMap(({ size }) => size))).toBeGreaterThanOrEqual(5)
    expect(JSON.stringify(model).length).toBeLessThan(80_000)
  })
})
