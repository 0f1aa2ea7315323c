import { describe, expect, test } from 'vitest'
import { takePredictors, takeRows } from '../../main/engine/learning/dataset'
import { squaredLoss } from '../../main/engine/learning/elastic-net/losses'
import { fitElasticNet } from '../../main/engine/learning/elastic-net/path'
import { explainPipeline } from '../../main/engine/learning/explain'
import { transformPipeline } from '../../main/engine/learning/model-inputs'
import { modelKind } from '../../main/engine/learning/models'
import { principalComponents } from '../../main/engine/learning/principal-axes'
import { searchSubsets } from '../../main/engine/learning/selectors/cfs'
import { MdlDiscretiser } from '../../main/engine/learning/selectors/discretise'
import { valuesOf } from '../../main/engine/learning/training'
import { range } from '../../main/engine/learning/vectors'
import { weakPrecision } from '../../main/engine/learning/weak-prior'
import { argMax } from '../../main/engine/statistics/descriptive'
import { fitCox } from '../../main/engine/survival/cox'
import { holdingOut } from '../../main/engine/validation/splitting/folds'
import { fit, frontOf, largestGap, predicted, referenceDataset } from '../support/learning'
import { noReferenceData } from '../support/reference-data'
import { statsJson, statsRows } from '../support/stats-tables'

function leaveOneOut(data, learner, read = predicted) {
  return range(data.rowCount).map((row) => {
    const { training, heldOut } = holdingOut(Int32Array.of(row), data.rowCount)
    return read(fit(takeRows(data, training), { learner }), takePredictors(data, heldOut))
  })
}

/** As Weka prints a tree. */
function printed(nodes, node = 0, indent = '') {
  const { name, threshold, left, right } = nodes[node].split
  return [
    [left, '<='],
    [right, '>'],
  ].flatMap(([child, sign]) => {
    const { split, size, probabilities } = nodes[child]
    const rule = `${indent}${name} ${sign} ${threshold}`
    if (split) return [rule, ...printed(nodes, child, `${indent}|   `)]
    const errors = Math.round(size * (1 - Math.max(...probabilities)))
    return `${rule}: ${argMax(probabilities)} (${size}.0${errors ? `/${errors}.0` : ''})`
  })
}

describe.skipIf(noReferenceData).each(['breast_cancer', 'wine'])('%s', (name) => {
  const load = () => referenceDataset(`stats/${name}.csv`)
  const ridge = (rows) => ({ use: 'logistic', l1Ratio: 0, penalty: 1 / rows })

  test.each([
    ['lda', () => ({ use: 'lda' }), 1e-9],
    ['gnb', () => ({ use: 'naive-bayes' }), 1e-9],
    ['knn', () => ({ use: 'knn' }), 1e-9],
    ['logistic', (rows) => ridge(rows - 1), 1e-6],
  ])("%s gives scikit-learn's leave-one-out probabilities", (key, learner, tolerance) => {
    const data = load()
    const expected = statsRows(`${name}_loo.csv`)
    const found = leaveOneOut(data, learner(data.rowCount))
    expect(found.map(argMax)).toEqual(expected.map((row) => row[`${key}_pred`]))
    const listed = name === 'wine' ? [0, 1, 2] : [1]
    expect(
      largestGap(
        found.flatMap((p) => listed.map((k) => p[k])),
        expected.flatMap((row) => listed.map((k) => row[`${key}_p${k}`])),
      ),
    ).toBeLessThan(tolerance)
  })

  test("the RBF SVM gives scikit-learn's leave-one-out decision values", () => {
    const learner = { use: 'svm', kernel: 'rbf', calibrate: false, tolerance: 1e-8 }
    const found = leaveOneOut(load(), learner, (fitted, row) => ({
      label: argMax(predicted(fitted, row)),
      scores: modelKind(fitted.model).scores(
        fitted.model,
        valuesOf(transformPipeline(fitted, row)),
        1,
      ),
    }))
    const expected = statsRows(`${name}_loo.csv`)
    expect(found.map(({ label }) => label)).toEqual(expected.map((row) => row.svm_pred))
    expect(
      largestGap(
        found.flatMap(({ scores }) => scores.map(([score]) => score)),
        expected.flatMap((row) => row.svm_decision ?? [-row.svm_0v1, -row.svm_0v2, -row.svm_1v2]),
      ),
    ).toBeLessThan(1e-5)
  })

  test("logistic regression has scikit-learn's coefficients", () => {
    const data = load()
    const model = fit(data, { learner: ridge(data.rowCount) }).model
    const { coef, intercept } = statsJson('classifiers.json').results[name].logistic.fit_on_all_rows
    expect(largestGap(model.weights.flat(), coef.flat())).toBeLessThan(1e-6)
    expect(largestGap(model.intercepts, intercept)).toBeLessThan(1e-6)
  })

  test("the LASSO has scikit-learn's coefficients", () => {
    const data = load()
    const { training } = frontOf(data)
    const loss = squaredLoss([Float64Array.from(data.outcome.labels)])
    for (const { alpha, intercept, nonzero } of statsJson('lasso.json').results[name]) {
      const params = { penalty: alpha, l1Ratio: 1, pathLength: 30, pathRatio: 0.01 }
      const { weights, intercepts } = fitElasticNet(training, loss, params, undefined)
      const expected = data.columns.map((column) => nonzero[column.name] ?? 0)
      expect(weights[0].map(Boolean)).toEqual(expected.map(Boolean))
      expect(largestGap([...weights[0], ...intercepts], [...expected, intercept])).toBeLessThan(
        1e-6,
      )
      if (name === 'wine') continue
      const selected = frontOf(data, { selectors: [{ use: 'lasso', penalty: alpha }] }).training
        .columns
      expect(selected.map((column) => column.name)).toEqual(Object.keys(nonzero))
    }
  })

  test("PCA has scikit-learn's variances and components", () => {
    const data = load()
    const expected = statsJson('pca.json').results[name]
    const { axes } = principalComponents(valuesOf(frontOf(data).training), data.rowCount, {
      variance: 1,
    })
    const variances = axes.map(({ squares }) => squares / (data.rowCount - 1))
    expect(largestGap(variances, expected.explained_variance)).toBeLessThan(1e-10)
    const { columns } = frontOf(data, { steps: [{ use: 'pca', components: 2 }] }).transforms.at(-1)
    const loadings = columns.flatMap((component) => component.loadings)
    expect(largestGap(loadings, expected.first_two_components.flat())).toBeLessThan(1e-10)
  })

  test("C4.5 grows Weka's tree", () => {
    const { tree } = explainPipeline(fit(load(), { learner: { use: 'c45' } }))
    expect(printed(tree)).toEqual(statsJson('weka.json').results[name].j48.tree)
  })

  test("C4.5 makes Weka's leave-one-out predictions", () => {
    const found = leaveOneOut(load(), { use: 'c45' }).map(argMax)
    expect(found.join('')).toBe(statsJson('weka.json').results[name].j48.loo_predictions)
  })

  test("CFS chooses Weka's subsets", () => {
    const { cfs } = statsJson('weka.json').results[name]
    const chosen = (locallyPredictive) =>
      frontOf(load(), { selectors: [{ use: 'cfs', locallyPredictive }] }).training.columns.map(
        (each) => each.name,
      )
    expect(chosen(true)).toEqual(cfs.selected)
    expect(chosen(false)).toEqual(cfs.selected_without_locally_predictive)
    const { columns, outcome } = load()
    expect(searchSubsets(columns, outcome, 5).best.merit).toBeCloseTo(cfs.merit, 6)
  })

  test("entropy-MDL makes Weka's cuts", () => {
    const data = load()
    const weka = statsJson('weka.json').results[name]
    const cuts = (encoding) =>
      Object.fromEntries(
        data.columns.map((each) => [
          each.name,
          new MdlDiscretiser(data.outcome, encoding).cuts(each.values),
        ]),
      )
    expect(cuts('rows')).toEqual(weka.cut_points)
    expect(cuts('distinct')).toEqual(weka.cut_points_better_encoding)
    const kept = frontOf(data, { selectors: [{ use: 'entropy-mdl' }] }).training.columns
    expect(kept.map((each) => each.name)).toEqual(
      Object.keys(weka.cut_points).filter((key) => weka.cut_points[key].length > 0),
    )
  })
})

describe.skipIf(noReferenceData)('gbsg2', () => {
  const load = () => {
    const data = referenceDataset('stats/gbsg2.csv')
    return { ...data, columns: data.columns.map((each) => ({ ...each, role: 'covariate' })) }
  }

  test("Cox gives R's hazard ratios and intervals, in the columns' own units", () => {
    for (const { ties, terms } of statsJson('gbsg2_survival.json').cox) {
      const { hazardRatios } = explainPipeline(fit(load(), { learner: { use: 'cox', ties } }))
      const found = hazardRatios.flatMap(({ ratio, high, p }) => [
        Math.log(ratio),
        Math.log(high),
        p,
      ])
      const expected = terms.flatMap(({ coef, se, p }) => [coef, coef + 1.959963984540054 * se, p])
      expect(largestGap(found, expected)).toBeLessThan(1e-8)
    }
  })

  test.each(['coxnet', 'blend'])(
    "%s gives covariates R's coefficients, under the weak prior",
    (use) => {
      const { terms } = statsJson('gbsg2_survival.json').cox.find(({ ties }) => ties === 'breslow')
      const { columns, outcome } = load()
      const { hazardRatios } = explainPipeline(fit(load(), { learner: { use } }))
      const found = hazardRatios.map(({ ratio }) => Math.log(ratio))
      // Newton's method, which the test above holds to R, with the same prior.
      const values = columns.map((own) => own.values)
      const exact = fitCox(values, outcome, { ties: 'breslow', ridge: values.map(weakPrecision) })
      expect(largestGap(found, exact.coefficients)).toBeLessThan(1e-4)
      terms.forEach(({ coef, se }, j) => expect(Math.abs(found[j] - coef) / se).toBeLessThan(0.02))
    },
  )
})
