import { existsSync, readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { decodeModel, encodeModel } from '../../../main/formats/model'
import { refusal, withSettings } from '../../support/messages'
import { modelBench } from '../../support/models'
import { scanStudy, syntheticScans } from '../../support/synthetic-scans'

/** Runs a study on the first 8 of 14 synthetic patients. */
async function trained(study: object = scanStudy) {
  const bench = modelBench()
  const { invoke, folder, file, fresh } = bench
  const rows = await syntheticScans(folder, 14)
  await invoke('workspace.create', { path: join(folder, 'workspace') })
  await invoke('cohorts.importManifest', { path: file(rows.slice(0, 8)) })
  const run = await invoke('runs.start', { study })
  const outPath = fresh()
  await invoke('runs.export', { id: run.id, outPath })
  return { ...bench, rows, run, outPath, modelPath: join(outPath, 'model.gyrus') }
}

test('scans give what their features give, whoever else is predicted with them', async () => {
  const { invoke, predict, validate, file, rows, modelPath, outPath, tasks } = await trained()
  const ofFeatures = await invoke('models.predict', {
    modelPath,
    inputPath: join(outPath, 'features.csv'),
  })
  const { table } = await predict(modelPath, rows)
  expect(table.header).toEqual(['patient', 'prediction', 'probability_A', 'probability_B'])
  expect(table.rows.slice(0, 8)).toEqual(ofFeatures.table.rows)
  expect(await invoke('cohorts.list', {})).toHaveLength(1)

  // Here the optional sequence is too rare for a study, and the Nyul scale would be another.
  const mixed = [
    { ...rows[9], flair: 'absent.nii' },
    rows[10],
    { ...rows[11], t2: '' },
    { ...rows[12], t2: '', flair: '' },
    { ...rows[13], t2: '' },
  ]
  const { cases, table: some } = await predict(modelPath, mixed)
  expect(some.rows[0]).toEqual(['CANARY-9', null, null, null])
  expect(some.rows[1]).toEqual(table.rows[10])
  expect(cases.map(({ missing }) => missing)).toEqual([0, 0, 2, 0, 2])
  expect(tasks.list().at(-1).failures).toMatchObject([
    { subject: 'CANARY-9', message: expect.stringContaining('absent.nii') },
    { subject: 'CANARY-12', message: 'No flair scan' },
  ])

  const detailed = await predict(modelPath, mixed, { details: true })
  expect(detailed.table.rows[0].at(-1)).toMatch(/^\(a file\): there is no such file/)

  const renamed = rows.slice(8, 9).map(({ flair, ...row }) => ({ ...row, dark: flair }))
  expect(await refusal(predict(modelPath, renamed))).toMatch(/sequence flair.*\[sequenceNames]/)
  const sequenceNames = [{ study: 'flair', cohort: 'dark' }]
  expect((await predict(modelPath, renamed, { sequenceNames })).table.rows).toEqual([table.rows[8]])
  await expect(
    predict(
      modelPath,
      [rows[8]].map(({ age: _, ...row }) => row),
    ),
  ).rejects.toThrow(/also reads age/)
  expect((await predict(modelPath, [{ ...rows[8], age: '' }])).cases[0].missing).toBe(1)
  const mislabelled = await predict(modelPath, [rows[8]], { labels: { 1: 'necrosis' } })
  expect(mislabelled.cases[0].failure).toMatch(/label 2/)
  expect(mislabelled.notes.map(withSettings).join()).toContain('[labels]')

  const { file: content } = decodeModel(modelPath, readFileSync(modelPath, 'utf8'))
  const trainedWith = (changed) => {
    const versions = { ...content.recipe.versions, ...changed }
    return file(encodeModel({ ...content, recipe: { ...content.recipe, versions } }).text, '.gyrus')
  }
  const unaffected = trainedWith({ 'family/glcm': 0, 'preprocessing/align': 0 })
  expect((await predict(unaffected, [rows[8]])).table.rows).toEqual([table.rows[8]])
  const older = trainedWith({ 'family/statistics': 0 })
  await expect(predict(older, [rows[8]])).rejects.toThrow(/family\/statistics \(version 0, now 1/)
  expect((await predict(older, [rows[8]], { anyAlgorithm: true })).table.rows).toEqual([
    table.rows[8],
  ])

  // In the workspace that trained it, the training patients are left out of a validation.
  const external = await validate(modelPath, rows.slice(8))
  await invoke('cohorts.importManifest', { path: file(rows) })
  const [{ id: modelId }] = await invoke('models.list', {})
  const { validation } = await invoke('models.validate', {
    modelId,
    outPath: join(outPath, 'external'),
  })
  expect(validation.cohort.leftOut).toEqual([{ reason: 'Among the training patients', samples: 8 }])
  expect(validation.scores).toEqual(external.validation.scores)
  expect(validation.reference.variables).toContain('age')
  const spacing = validation.acquisition.find(({ name }) => name.endsWith('slice spacing (mm)'))
  expect(spacing.external.moments).toEqual(spacing.training.moments)
  await expect(invoke('models.validate', { modelId, outPath })).rejects.toThrow(/results of a run/)
})

test('a sequence or a variable that no patient has is refused before any scan is measured', async () => {
  const { predict, rows, modelPath } = await trained()
  const renamed = rows.slice(8, 10).map(({ t2, ...row }) => ({ ...row, bright: t2 }))
  expect(await refusal(predict(modelPath, renamed))).toMatch(/inputs: t2_core.*\[sequenceNames]/)
  const sequenceNames = [{ study: 't2', cohort: 'bright' }]
  const { cases } = await predict(modelPath, renamed, { sequenceNames })
  expect(cases.map(({ missing }) => missing)).toEqual([0, 0])
  const ageless = rows.slice(8, 10).map(({ age: _, ...row }) => ({ ...row, Age: '' }))
  await expect(predict(modelPath, ageless)).rejects.toThrow(/inputs: age\. Fill in/)
})

test('a study whose maps are NaN outside the region gives a model that predicts', async () => {
  const features = { ...scanStudy.features, maps: { outside: NaN } }
  const { predict, rows, modelPath } = await trained({ ...scanStudy, features })
  const { cases } = await predict(modelPath, [rows[8]])
  expect(cases[0].probabilities[0] + cases[0].probabilities[1]).toBeCloseTo(1)
})

test('a validation leaves out the later visits of the training patients', async () => {
  const { invoke, folder, file, fresh } = modelBench()
  const rows = (await syntheticScans(folder, 18)).map((row, n) => ({
    ...row,
    patient: n < 16 ? `P${n}_11` : `P${n - 16}_21`,
  }))
  await invoke('workspace.create', { path: join(folder, 'workspace') })
  await invoke('cohorts.importManifest', { path: file(rows.slice(0, 8)) })
  await invoke('runs.start', { study: scanStudy })
  await invoke('cohorts.importManifest', { path: file(rows) })
  const { validation } = await invoke('models.validate', { modelId: 1, outPath: fresh() })
  expect(validation.cohort).toMatchObject({
    patients: 8,
    leftOut: [{ reason: 'Among the training patients', samples: 10 }],
  })
})

test.each([
  ['runs.delete', { id: 1 }, 8],
  ['models.delete', { id: 1 }, 8],
  ['workspace.deletePatients', { patientIds: [1] }, 7],
])('a validation still leaves out the training patients after %s', async (call, input, samples) => {
  const { invoke, file, fresh, rows, modelPath } = await trained()
  await invoke('cohorts.importManifest', { path: file(rows.slice(8)) })
  await invoke(call, input)
  const { validation } = await invoke('models.validate', { modelPath, outPath: fresh() })
  expect(validation.cohort.leftOut).toEqual([{ reason: 'Among the training patients', samples }])
})

test('repeating a stored run gives the same numbers and the same model, though the cohort has changed', async () => {
  const models = [{ steps: [{ use: 'smote' }], learner: { use: 'random-forest', trees: 20 } }]
  const { invoke, file, fresh, rows, run, outPath } = await trained({
    ...scanStudy,
    analysis: { ...scanStudy.analysis, models },
  })
  await invoke('cohorts.importManifest', { path: file(rows.map((row) => ({ ...row, age: 99 }))) })
  const again = await invoke('runs.repeat', { id: run.id })
  const repeatedPath = fresh()
  await invoke('runs.export', { id: again.id, outPath: repeatedPath })
  for (const name of ['results.json', 'predictions.csv', 'features.csv', 'model.gyrus'])
    expect(readFileSync(join(repeatedPath, name), 'utf8')).toBe(
      readFileSync(join(outPath, name), 'utf8'),
    )
})

test('the workspace keeps a model of training rows, and only as long as its run', async () => {
  const models = [{ learner: { use: 'knn', neighbours: 3 } }]
  const study = {
    ...scanStudy,
    outcome: { use: 'labels' },
    regions: undefined,
    analysis: { ...scanStudy.analysis, models },
  }
  const { invoke, fresh, folder, rows, file, run, modelPath } = await trained(study)
  expect(await invoke('models.inspect', { modelPath })).toMatchObject({
    members: [],
    holdsTrainingRows: false,
  })
  const [{ id: modelId, ...listed }] = await invoke('models.list', {})
  expect(listed).toMatchObject({ runId: run.id, holdsTrainingRows: true })
  const { table } = await invoke('models.predict', { modelId, inputPath: file([rows[9]]) })
  expect(table.rows.map(([id]) => id)).toEqual(
    ['necrosis', 'oedema', 'enhancing'].map((name) => `CANARY-9 ${name}`),
  )

  const outPath = fresh('.gyrus')
  await invoke('models.export', { modelId, outPath, includeTrainingRows: true })
  await invoke('runs.delete', { id: run.id })
  expect(await invoke('models.list', {})).toEqual([])
  expect(existsSync(join(folder, 'workspace', 'models', `${modelId}.gyrus`))).toBe(false)

  const imported = await invoke('models.import', { path: outPath })
  expect(imported).toMatchObject({ fingerprint: listed.fingerprint, runId: null })
  expect(await invoke('models.import', { path: outPath })).toEqual(imported)
  await invoke('models.delete', { id: imported.id })
  await expect(invoke('models.inspect', { modelId: imported.id })).rejects.toThrow(/no model/)
})

test("a check of the workspace reads each run's results and each model", async () => {
  const { invoke, folder } = await trained()
  expect((await invoke('workspace.check', {})).problems).toEqual([])
  for (const name of ['runs/1/results.json', 'models/1.gyrus'])
    truncateSync(join(folder, 'workspace', name), 100)
  expect((await invoke('workspace.check', {})).problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/run 1 .* damaged/),
    expect.stringMatching(/model "synthetic" .* damaged/),
  ])
})
