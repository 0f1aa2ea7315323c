import { readFileSync } from 'node:fs'
import * as ort from 'onnxruntime-web'
import { expect, test } from 'vitest'
import { largestGap } from '../../support/learning'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'

ort.env.wasm.numThreads = 1

const of = (...learners) => learners.map((learner) => ({ learner }))
const forest = { use: 'random-forest', trees: 20 }
const mixed = of({ use: 'lda' }, forest, { use: 'knn' }, { use: 'svm', kernel: 'rbf' })
const timed = of({ use: 'cox' }, { use: 'survival-forest', trees: 20 }, { use: 'partitioning' })
const arms = [
  { name: 'a', features: ['f0'] },
  { name: 'b', features: ['f1', 'f2'], covariates: false },
]
const harmonised = [
  { steps: [{ use: 'combat' }], learner: { use: 'cox' } },
  { learner: { use: 'coxnet' } },
]

/** Three rows for each patient but the first, a little apart. */
const repeated = (rows) =>
  rows.flatMap((row, n) => (n ? [-1, 0, 1] : [0]).map((step) => ({ ...row, f0: row.f0 + step })))

test.each([
  [
    'a mean of models and arms',
    { models: mixed, arms, combine: { models: 'vote', arms: 'vote' } },
    {},
  ],
  ['a majority of models', { models: mixed, combine: { models: 'vote', vote: 'majority' } }, {}],
  ['a mean of rows', { models: of(forest) }, { vote: true }],
  [
    'a majority of rows and models',
    { models: mixed, combine: { models: 'vote', vote: 'majority', rows: 'majority' } },
    { vote: true },
  ],
  ['a survival forest', { models: [timed[1]] }, survivalTable],
  [
    'a vote on risk',
    { models: timed, combine: { models: 'vote' } },
    { ...survivalTable, vote: true },
  ],
  [
    'a vote of Cox models after ComBat',
    { models: harmonised, arms, combine: { models: 'vote', arms: 'vote' } },
    { ...survivalTable, site: 'site' },
  ],
])('onnxruntime agrees with predict for %s', async (_, analysis, options) => {
  const { train, predict, invoke, fresh } = modelBench()
  const shape = options.vote ? repeated : (rows) => rows
  const { modelPath } = await train(shape(syntheticRows(40)), analysis, options, true)
  const outPath = fresh('.onnx')
  await invoke('models.export', { modelPath, outPath, format: 'onnx', includeTrainingRows: true })
  const { inputs, sites, horizonsDays } = await invoke('models.inspect', { modelPath })

  const others = syntheticRows(40, 2).map((row, n) => ({
    ...row,
    f1: n % 7 ? row.f1 * (n % 3) : NaN,
  }))
  const rows = shape([...others, ...syntheticRows(40)])
  const cells = rows.flatMap((row) =>
    inputs.map(
      ({ name, levels }) => levels?.findIndex((own) => own.name === row[name]) ?? row[name],
    ),
  )
  const ids = [...new Set(rows.map(({ id }) => id))]
  const feeds = {
    inputs: new ort.Tensor('float64', cells, [rows.length, inputs.length]),
    site: new ort.Tensor(
      'int64',
      rows.map(({ site }) => sites.indexOf(site)),
    ),
    sample: new ort.Tensor(
      'int64',
      rows.map(({ id }) => ids.indexOf(id)),
    ),
  }
  const session = await ort.InferenceSession.create(readFileSync(outPath))
  const { probabilities, risk, survival } = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, feeds[name]])),
  )
  await session.release()

  const { table } = await predict(modelPath, rows, { details: true })
  const printed = (from, count) => table.rows.flatMap((row) => row.slice(from, from + count))
  expect(
    largestGap((probabilities ?? risk).data, risk ? printed(1, 1) : printed(2, 2)),
  ).toBeLessThan(1e-9)
  expect(survival !== undefined).toBe(analysis.models === harmonised)
  if (survival)
    expect(largestGap(survival.data, printed(2, horizonsDays.length))).toBeLessThan(1e-9)
})
