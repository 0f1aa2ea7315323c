import * as ort from 'onnxruntime-web'
import { describe, expect, test } from 'vitest'
import { takeRows } from '../../../main/engine/learning/dataset'
import { learners } from '../../../main/engine/learning/learners'
import { matchInputs } from '../../../main/engine/learning/model-inputs'
import { followUpDays, predictSurvival } from '../../../main/engine/learning/predict'
import { range } from '../../../main/engine/learning/vectors'
import { predictModel } from '../../../main/engine/validation/fitting/final-model'
import { fitRiskScale } from '../../../main/engine/validation/fitting/risk-scale'
import { modelToOnnx } from '../../../main/formats/onnx'
import { fit, largestGap, predicted, syntheticDataset } from '../../support/learning'

ort.env.wasm.numThreads = 1

function modelOf(pipeline, training, horizonsDays = []) {
  const scaled = pipeline.outcome.kind === 'survival'
  const riskScale = scaled ? fitRiskScale(predicted(pipeline, training)) : undefined
  return { members: [{ pipeline, riskScale }], memberVote: 'mean', rowVote: 'mean', horizonsDays }
}

async function run(model, data) {
  const fitted = model.members[0].pipeline
  const columns = matchInputs(fitted, data, () => {})
  const cells = range(data.rowCount).flatMap((row) => columns.map(({ values }) => values[row]))
  const feeds = { inputs: new ort.Tensor('float64', cells, [data.rowCount, columns.length]) }
  const sites = fitted.transforms.find(({ kind }) => kind === 'harmonise')?.sites
  if (sites) {
    const places = data.sites.map((site) =>
      sites.includes(site) ? sites.indexOf(site) : sites.length,
    )
    feeds.site = new ort.Tensor('int64', places)
  }
  const session = await ort.InferenceSession.create(modelToOnnx(model, false))
  const results = await session.run(feeds)
  await session.release()
  return results
}

/** Trains on the first 60 rows, and compares on all 90. */
async function gapOf(data, settings, rows = range(60)) {
  const training = takeRows(data, rows)
  const model = modelOf(fit(training, settings), training)
  const { probabilities, risk } = await run(model, data)
  return largestGap((probabilities ?? risk).data, predictModel(model, data).predictions.flat())
}

function withGaps(classCount) {
  const data = syntheticDataset(classCount)
  for (const [j, { values }] of data.columns.entries()) {
    values[j] = values[70 + j] = NaN
    if (j < 3) values[85] = j ? Infinity : -Infinity
  }
  return data
}

const choices = [
  ...learners.map(({ id, outcomes }) => ({ outcomes, learner: { use: id } })),
  { outcomes: ['classes'], learner: { use: 'svm', kernel: 'rbf' } },
]

describe.each(choices)('$learner.use $learner.kernel', ({ outcomes, learner }) => {
  const classCounts = outcomes.includes('classes') ? [2, 3] : [0]
  test.each(classCounts)('agrees with onnxruntime for %i classes', async (classCount) => {
    expect(await gapOf(withGaps(classCount), { learner })).toBeLessThan(1e-5)
  })

  test('agrees after ComBat, PCA and class weights', async () => {
    const steps = [{ use: 'combat' }, { use: 'pca', components: 5 }]
    if (classCounts[0]) steps.push({ use: 'class-weights' })
    expect(await gapOf(withGaps(classCounts[0]), { steps, learner })).toBeLessThan(1e-5)
  })
})

test('exports tied neighbours, a constant model, an absent class and a new site', async () => {
  const data = withGaps(3)
  const only = (...names) => ({
    ...data,
    columns: data.columns.filter(({ name }) => names.includes(name)),
  })
  expect(await gapOf(only('sex'), { learner: { use: 'knn' } })).toBeLessThan(1e-5)
  expect(await gapOf(only(), {})).toBeLessThan(1e-5)
  const twoClasses = range(90).filter((row) => data.outcome.labels[row] !== 1)
  expect(await gapOf(data, {}, twoClasses)).toBeLessThan(1e-5)
  const twoSites = range(90).filter((row) => data.sites[row] !== 'B')
  const steps = [{ use: 'combat', newSite: 'leave', keepCovariates: false }]
  expect(await gapOf(data, { steps }, twoSites)).toBeLessThan(1e-5)
})

test('exports missing as a level, and the average effect of a rare level', async () => {
  const data = withGaps(2)
  const [age, sex] = data.columns.slice(-2)
  for (const row of [20, 21, 22, 80]) age.values[row] = sex.values[row + 5] = NaN
  sex.levels = [...sex.levels, 'rare']
  sex.values[30] = sex.values[88] = 2
  expect(fit(takeRows(data, range(60))).features.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['age', 'age=missing', 'sex=missing']),
  )
  expect(await gapOf(data, {})).toBeLessThan(1e-5)
})

test.each(['cox', 'blend'])('%s also gives its survival curves', async (use) => {
  const data = withGaps(0)
  const fitted = fit(data, { learner: { use } })
  const days = range(12).map((t) => ((t + 1) * followUpDays(fitted)) / 11)
  const { survival } = await run(modelOf(fitted, data, days), data)
  expect(largestGap(survival.data, predictSurvival(fitted, data, days))).toBeLessThan(1e-9)
})
