import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { readVolume, writeVolume } from '../../../main/formats/image'
import { withSettings } from '../../support/messages'
import { modelBench } from '../../support/models'
import { writeRingHead } from '../../support/ring-heads'
import { scanStudy, syntheticScans } from '../../support/synthetic-scans'

/** The row with its mask saved as a binary outline of the whole tumour. */
async function outlined(folder, row) {
  const { grid, voxels } = await readVolume(resolve(folder, row.mask))
  const mask = row.mask.replace('_mask.', '_outline.')
  await writeVolume(resolve(folder, mask), { grid, voxels: Uint8Array.from(voxels, Math.sign) })
  return { ...row, mask }
}

/** Nine synthetic patients with BraTS's labels, except that the last has a binary outline. */
async function mixedCohort(importSettings = {}, count = 9) {
  const bench = modelBench()
  const { invoke, folder, file, fresh } = bench
  const rows = await syntheticScans(folder, 9)
  rows[8] = await outlined(folder, rows[8])
  await invoke('workspace.create', { path: join(folder, 'workspace') })
  await invoke('cohorts.importManifest', { path: file(rows.slice(0, count)), ...importSettings })
  const run = async (study) => {
    const outPath = fresh()
    await invoke('runs.export', { id: (await invoke('runs.start', { study })).id, outPath })
    const table = (name) => parse(readFileSync(join(outPath, name), 'utf8'), { columns: true })
    return { table, modelPath: join(outPath, 'model.gyrus') }
  }
  return { ...bench, rows, run }
}

const byValue = { 1: 'necrosis', 2: 'oedema', 4: 'enhancing' }

test('an outline among BraTS masks has a whole volume, and no volume of a part', async () => {
  const { run } = await mixedCohort()
  const study = {
    labels: 'brats',
    regions: [
      { name: 'whole', use: 'labels' },
      { name: 'necrosis', use: 'labels', labels: ['necrosis'] },
    ],
    measurements: [{ use: 'size' }],
  }
  const volumes = async (settings) =>
    (await run({ ...study, ...settings }))
      .table('measurements.csv')
      .slice(-2)
      .map((row) => [row.whole_ml, row.necrosis_ml].join())
  // The lesion has 72 voxels of 12 mm³, and a third of them have each label.
  expect(await volumes({})).toEqual(['0.864,0.288', '0.864,'])
  expect(await volumes({ labels: byValue })).toEqual(['0.864,0.288', '0.864,0.864'])
})

test("a study of the tumour's parts leaves out an outline, and says how to keep it", async () => {
  const { invoke } = await mixedCohort()
  const check = (settings) => invoke('studies.check', { study: { ...scanStudy, ...settings } })
  for (const settings of [{}, { outcome: { use: 'labels' }, regions: undefined, covariates: [] }]) {
    const { patients, notes } = await check(settings)
    expect(patients).toBe(8)
    expect(notes.map(withSettings).join()).toMatch(/only one label.*: 1\..*\[labels].*CANARY-8/)
  }
  const preprocessing = { ...scanStudy.preprocessing, compatibility: '0.1.0' }
  for (const settings of [{ labels: byValue }, { regions: undefined }, { preprocessing }])
    expect(await check(settings)).toMatchObject({ problems: [], patients: 9 })
})

test.each([
  ['the study', {}, scanStudy],
  ['the import', { labels: 'brats' }, { ...scanStudy, labels: undefined }],
])('a model whose labels %s named does not take an outline for necrosis', async (_, how, study) => {
  const { run, predict, rows } = await mixedCohort(how, 8)
  const { modelPath } = await run(study)
  const { cases } = await predict(modelPath, rows.slice(7))
  expect(cases.map(({ failure }) => failure)).toEqual([null, expect.stringMatching(/label 1/)])
  const named = await predict(modelPath, rows.slice(7), { labels: byValue })
  expect(named.cases.map(({ failure }) => failure)).toEqual([null, null])
})

test('an outline among BraTS masks is compared only as the whole tumour', async () => {
  const { invoke, folder, file } = modelBench()
  const [first, second] = await syntheticScans(folder, 2)
  const path = file([
    { patient: 'A', flair: first.flair, mask: first.mask, mask_AB: second.mask },
    {
      patient: 'B',
      flair: second.flair,
      mask: second.mask,
      mask_AB: (await outlined(folder, first)).mask,
    },
  ])
  const { rows } = await invoke('masks.compareManifest', { path })
  expect(rows.map(({ subject, region, dice }) => `${subject} ${region} ${dice}`)).toEqual([
    ...['whole', 'core', 'enhancing', 'necrosis', 'oedema'].map((region) => `A ${region} 1`),
    'B whole 1',
  ])
})

test('a segmenter does not learn necrosis from an outline', async () => {
  const { invoke, folder, file, fresh, tasks } = modelBench()
  const rows = await Promise.all([0, 1, 2].map((n) => writeRingHead(folder, n)))
  rows[2] = await outlined(folder, rows[2])
  const request = { name: 'ours', effort: 0.02, folds: 0, outPath: fresh('.gyrus-segmenter') }
  const { summary } = await invoke('segmenters.train', { ...request, manifestPath: file(rows) })
  expect(summary.patientCount).toBe(2)
  expect(tasks.list().at(-1).failures).toMatchObject([{ subject: 'P2' }])
})
