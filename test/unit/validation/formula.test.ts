import { expect, test } from 'vitest'
import { takePredictors } from '../../../main/engine/learning/dataset'
import { predictModel } from '../../../main/engine/validation/fitting/final-model'
import { runExhibits } from '../../../main/report/figures'
import { cellText } from '../../../main/report/figures/tables/table'
import { svgOf } from '../../../main/report/markup'
import { column, syntheticDataset } from '../../support/learning'
import { analyseHere } from '../../support/synthetic-cohort'

const validation = [{ use: 'k-fold', folds: 3, repeats: 1 }]

/** With gaps in a feature and in a covariate, and a category that has gaps too. */
function gappedDataset(classCount, seed) {
  const data = syntheticDataset(classCount, { seed })
  const gapped = (own, every) => ({
    ...own,
    values: own.values.map((x, row) => (row % every ? x : NaN)),
  })
  const lobe = {
    ...column(
      'lobe',
      data.patients.map((_, row) => row % 4),
      'covariate',
    ),
    levels: [...'abcd'],
  }
  const gaps = { f0: 11, age: 7, lobe: 13 }
  return {
    ...data,
    columns: [...data.columns, lobe].map((own) =>
      gaps[own.name] ? gapped(own, gaps[own.name]) : own,
    ),
  }
}

/** Each class's score of one row, from the table as it is printed. */
function scoresByHand({ columns, rows }, data, row) {
  const scores = new Map()
  for (const cells of rows) {
    const cell = (name) => cells[columns.findIndex(([own]) => own === name)]
    const printed = (name) => Number(cellText(cell(name) ?? 0, 'coefficient').replace('−', '-'))
    if (cell('Site') && cell('Site') !== data.sites[row]) continue
    const [name, level] = (cell('Term').id ?? 'intercept').split('=')
    const source = data.columns.find((own) => own.name === name)
    const raw = source ? source.values[row] : 1
    const value = level === undefined ? raw : Number(source.levels[raw] === level)
    const added = Number.isNaN(raw)
      ? printed('If missing, add instead')
      : value * printed('Coefficient')
    scores.set(cell('Class'), (scores.get(cell('Class')) ?? 0) + added)
  }
  return [...scores.values()]
}

test.each([
  ['two classes', 2, []],
  ['three classes', 3, []],
  ['survival', 0, []],
  ['two classes after ComBat', 2, [{ use: 'combat' }, { use: 'scale', method: 'robust' }]],
  ['survival after principal components', 0, [{ use: 'pca' }]],
])('the printed formula gives the predictions of new patients: %s', (_, classCount, steps) => {
  const models = [{ steps, learner: { use: 'signature' } }]
  const { results, model } = analyseHere(
    { dataset: gappedDataset(classCount, 1) },
    { models, validation },
  )
  const { tables } = runExhibits(results)
  // The signature is the model here, so it is printed once.
  expect(tables.map(({ id }) => id)).not.toContain('signature')
  const table = tables.find(({ id }) => id === 'model-formula')
  const baseline = tables.find(({ id }) => id === 'model-baseline')?.rows
  const others = gappedDataset(classCount, 2)
  expect(results.formula.equations[0].terms.some(({ name }) => name === 'f0')).toBe(true)
  predictModel(model, takePredictors(others, [...others.patients.keys()])).predictions.forEach(
    (predicted, row) => {
      const powers = scoresByHand(table, others, row).map(Math.exp)
      const odds = classCount === 2 ? [1, ...powers] : powers
      const byHand = baseline
        ? baseline.map(([, survival]) => survival ** powers[0])
        : odds.map((own) => own / odds.reduce((a, b) => a + b))
      expect(predicted.slice(baseline ? 1 : 0)).toEqual(byHand.map((p) => expect.closeTo(p, 4)))
    },
  )
})

test('beside the default model, the formula and its nomogram say that they are another model', () => {
  const { results } = analyseHere({ dataset: gappedDataset(2, 1) }, { validation })
  expect(results.formula).toBeUndefined()
  const { figures, tables } = runExhibits(results)
  const nomogram = figures.find(({ id }) => id === 'nomogram-signature')
  for (const { caption } of [nomogram, tables.find(({ id }) => id === 'signature')]) {
    expect(caption).toContain('It is not the final model (blend)')
    expect(caption).toContain(
      `held-out AUC of ${results.signature.discrimination.value.toFixed(2)}`,
    )
  }
  expect(svgOf(nomogram)).toMatch(/Points.*>missing<.*Total points.*Probability of 1/s)
})

test('the formula names the values of a merged level, and says when its probabilities are not risks', () => {
  const { results } = analyseHere(
    { dataset: gappedDataset(2, 1) },
    {
      validation,
      models: [{ steps: [{ use: 'class-weights' }], learner: { use: 'signature' } }],
      levels: [
        { variable: 'lobe', merge: [{ name: 'front', values: ['a', 'b'] }], missing: ['d'] },
      ],
    },
  )
  const { caption, footnote } = runExhibits(results).tables.find(({ id }) => id === 'model-formula')
  expect(footnote).toContain('For lobe, "front" includes a and b. For lobe, "missing" includes d.')
  expect(caption).toContain("are not a patient's risk")
})
