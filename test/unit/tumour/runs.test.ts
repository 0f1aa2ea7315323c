import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { writeSeries, writeVolume } from '../../../main/formats/image'
import { readStudy } from '../../../main/formats/study-file'
import { resourcesPath } from '../../../main/services/installation'
import { centredGrid, sampled } from '../../support/ball-head'
import { modelBench } from '../../support/models'

const template = await readStudy(join(resourcesPath, 'templates', 'tumour-volumes.yaml'))
const grid = centredGrid([48, 36, 18], [1.5, 1.5, 3])
const isInBrain = ([x, y, z]) => Math.hypot(x / 34, y / 25, z / 25) < 1

/** Synthetic exams, each given as its columns and a function of position for each of its volumes. */
async function imported(exams) {
  const bench = modelBench()
  const rows = []
  for (const exam of exams) {
    const row = {}
    for (const [name, value] of Object.entries(exam)) {
      row[name] = typeof value === 'function' ? bench.fresh('.nii') : value
      if (typeof value === 'function') await writeVolume(row[name], sampled(grid, value))
    }
    rows.push(row)
  }
  await bench.invoke('workspace.create', { path: join(bench.folder, 'workspace') })
  await bench.invoke('cohorts.importManifest', { path: bench.file(rows), keepEmptyMasks: true })
  const run = async (study, outPath = bench.fresh()) => {
    const { id } = await bench.invoke('runs.start', { study })
    await bench.invoke('runs.export', { id, outPath })
    const table = (name) => parse(readFileSync(join(outPath, name), 'utf8'), { columns: true })
    return { id, outPath, table }
  }
  return { ...bench, rows, run }
}

/** Enhancing balls on the x axis, each as its place and its radius in mm, with 2 mm of oedema. */
const balls =
  (...lesions) =>
  ([x, y, z]) => {
    const beyondMm = Math.min(...lesions.map(([at, radius]) => Math.hypot(x - at, y, z) - radius))
    return beyondMm <= 0 ? 4 : beyondMm <= 2 ? 2 : 0
  }
const t1ce = (point) => (isInBrain(point) ? 100 : 0)

const quickAnalysis = {
  models: [{ learner: { use: 'logistic', l1Ratio: 0, penalty: 0.5 } }],
  validation: [{ use: 'k-fold', folds: 2, repeats: 1 }],
  resamples: 100,
  importance: false,
}

test('tumour-volumes gives each exam its volumes and its response, with no outcome', async () => {
  const series = {
    grows: [balls([-10, 9]), balls([-10, 9.3]), balls([-10, 12])],
    shrinks: [balls([-10, 12]), balls([-10, 7]), balls()],
    spreads: [balls([-14, 9]), balls([-14, 8], [16, 7])],
    alone: [balls([0, 8])],
  }
  const { run, invoke, fresh } = await imported(
    Object.entries(series).flatMap(([patient, masks]) =>
      masks.map((mask, n) => ({ patient, exam: `month ${3 * n}`, t1ce, mask })),
    ),
  )
  const { id, outPath, table } = await run(template)
  const rows = table('measurements.csv')
  expect(Object.keys(rows[0]).slice(0, 9).join()).toBe(
    'patient,exam,whole_ml,core_ml,enhancing_ml,necrosis_ml,oedema_ml,side,lobe',
  )
  for (const { patient, exam, ...row } of rows) {
    const { voxels } = sampled(grid, series[patient][Number(exam.slice(6)) / 3])
    const mlOf = (...labels) => (voxels.filter((own) => labels.includes(own)).length * 6.75) / 1000
    expect([row.whole_ml, row.enhancing_ml, row.oedema_ml, row.necrosis_ml].map(Number)).toEqual([
      mlOf(2, 4),
      mlOf(4),
      mlOf(2),
      0,
    ])
    // So small an image is not a head.
    expect(row.lobe).toBe('')
  }
  const said = rows.map((row) =>
    `${row.patient} ${row.enhancing_response_by_volume} ${row.enhancing_response_by_diameters} ${row.enhancing_new_lesions}`.trim(),
  )
  expect(said).toEqual([
    'alone',
    ...['baseline baseline 0', 'SD SD 0', 'PD PD 0'].map((own) => `grows ${own}`),
    ...['baseline baseline 0', 'PR PR 0', 'CR CR 0'].map((own) => `shrinks ${own}`),
    ...['baseline baseline 0', 'PD PD 1'].map((own) => `spreads ${own}`),
  ])
  expect(table('features.csv')).toHaveLength(9)
  expect(readFileSync(join(outPath, 'report.html'), 'utf8')).toMatch(/Best change.*Steroids/s)
  expect(existsSync(join(outPath, 'model.gyrus'))).toBe(false)
  expect(await invoke('runs.staleness', { id })).toEqual({ changed: [], added: [], removed: [] })
  expect((await invoke('workspace.check', {})).problems).toEqual([])

  // Another run replaces this one's files, but never a file of the user's with the same name.
  await run({ features: { families: [{ use: 'statistics' }] } }, outPath)
  expect(existsSync(join(outPath, 'measurements.csv'))).toBe(false)
  writeFileSync(join(outPath, 'measurements.csv'), 'mine')
  await expect(invoke('runs.export', { id, outPath })).rejects.toThrow(/not from an earlier run/)
  expect(await invoke('reports.export', { id, outPath: fresh() })).toContainEqual(
    expect.stringMatching(/waterfall-1.svg$/),
  )
})

test('binary masks give the whole tumour, and are not read as necrosis', async () => {
  const binary = (radiusMm) => (point) => Number(balls([0, radiusMm])(point) === 4)
  const { run } = await imported([
    { patient: 'A', exam: 'month 0', t1ce, mask: binary(9) },
    { patient: 'A', exam: 'month 3', t1ce, mask: binary(12) },
    { patient: 'B', exam: 'month 0', t1ce, mask: balls() },
  ])
  const { table } = await run(template)
  const [first] = table('measurements.csv')
  expect(Math.abs(first.whole_ml / ((4 / 3) * Math.PI * 0.9 ** 3) - 1)).toBeLessThan(0.05)
  expect(first.whole_lesions).toBe('1')
  const ofParts = Object.keys(first).filter((name) => /^(core|enh|necr|oed|vasari)/.test(name))
  expect(new Set(ofParts.map((name) => first[name]))).toEqual(new Set(['']))
  expect(table('features.csv').map((row) => row.necrosis_present)).toEqual(['', '', '0'])

  const named = (await run({ ...template, labels: { 1: 'enhancing' } })).table('measurements.csv')
  expect(named[0]).toMatchObject({ enhancing_ml: first.whole_ml, necrosis_ml: '0' })
  expect(named[1].enhancing_response_by_volume).toBe('PD')
})

test('ADC from a diffusion series is within 1% of the truth, and a default run leaves it so', async () => {
  const { folder, file, invoke, fresh } = modelBench()
  const random = new Random('diffusion')
  const bValues = [0, 500, 1000, 1000, 1000]
  const mask = balls([0, 10])
  const frames = bValues.map(
    (b) =>
      sampled(grid, (point) => {
        const signal = isInBrain(point)
          ? 1000 * Math.exp(-1e-6 * b * (mask(point) ? 1200 : 750))
          : 0
        return signal && Math.round(Math.hypot(signal + 20 * random.normal(), 20 * random.normal()))
      }).voxels,
  )
  await writeSeries(join(folder, 'dwi.nii.gz'), { grid, frames, secondsPerFrame: null })
  writeFileSync(join(folder, 'dwi.bval'), `${bValues.join(' ')}\n`)
  await writeVolume(join(folder, 'mask.nii'), sampled(grid, mask))
  await invoke('workspace.create', { path: join(folder, 'workspace') })
  await invoke('cohorts.importManifest', {
    path: file([{ patient: 'A', dwi: 'dwi.nii.gz', mask: 'mask.nii' }]),
  })
  const features = { normalise: {}, families: [{ use: 'statistics', features: ['mean'] }] }
  const study = { preprocessing: { standardisation: 'nyul' }, features }
  const outPath = fresh()
  await invoke('runs.export', { id: (await invoke('runs.start', { study })).id, outPath })
  const [row] = parse(readFileSync(join(outPath, 'features.csv'), 'utf8'), { columns: true })
  expect(Math.abs(row.adc_tumour_original_stat_mean / 1200 - 1)).toBeLessThan(0.01)
})

test("the report shows a region on one scan that another scan's values define", async () => {
  const random = new Random('pictures')
  const noisy = (point) => (isInBrain(point) ? 1000 + 40 * random.normal() : 0)
  const { run } = await imported(
    Array.from({ length: 8 }, (_, n) => ({
      patient: `P${n}`,
      kind: n % 2 ? 'B' : 'A',
      t1ce: noisy,
      adc: noisy,
      mask: balls([0, 12]),
    })),
  )
  const { outPath } = await run({
    outcome: { use: 'classes', variable: 'kind' },
    sequences: ['t1ce', 'adc'],
    regions: [
      { name: 'tumour', use: 'labels' },
      { name: 'restricted', use: 'threshold', of: 'tumour', sequence: 'adc', below: 1000 },
    ],
    features: { families: [{ use: 'statistics', features: ['mean'] }] },
    analysis: quickAnalysis,
  })
  const { plates } = JSON.parse(readFileSync(join(outPath, 'report.json'), 'utf8')).run
  expect(plates.map(({ kind }) => kind)).toContain('regions')
})

test('habitats are learned from the cohort, and a model divides new patients by the same centres', async () => {
  const random = new Random('habitats')
  const mask = balls([0, 12])
  const { run, predict, rows, invoke } = await imported(
    Array.from({ length: 8 }, (_, n) => ({
      patient: `P${n}`,
      kind: n % 2 ? 'B' : 'A',
      adc: (point) =>
        isInBrain(point) ? (point[0] > (n % 2 ? 0 : 6) ? 700 : 1600) + 40 * random.normal() : 0,
      mask: (point) => (mask(point) === 4 && n % 4 === 0 ? 1 : mask(point)),
    })),
  )
  const study = {
    outcome: { use: 'classes', variable: 'kind' },
    sequences: ['adc'],
    labels: 'brats',
    regions: [
      ...template.regions,
      { name: 'low', use: 'habitat', of: 'whole', sequences: ['adc'], count: 2, number: 1 },
      { name: 'restricted', use: 'threshold', of: 'whole', sequence: 'adc', below: 1000 },
    ],
    measurements: [
      { use: 'size', regions: ['low', 'restricted'] },
      { use: 'vasari', regions: ['whole'] },
    ],
    analysis: quickAnalysis,
  }
  const { outPath, table } = await run(study)
  for (const row of table('features.csv')) expect(row.low_ml).toBe(row.restricted_ml)
  const modelPath = join(outPath, 'model.gyrus')
  const { recipe, inputs } = await invoke('models.inspect', { modelPath })
  expect(recipe.regions[5].clusters.centres).toEqual([
    [expect.closeTo(700, -1)],
    [expect.closeTo(1600, -1)],
  ])
  expect(inputs.map(({ name }) => name)).toContain('whole_vasari_f11_enhancing_margin')
  const ofFeatures = await invoke('models.predict', {
    modelPath,
    inputPath: join(outPath, 'features.csv'),
  })
  expect((await predict(modelPath, rows.slice(3, 5))).table.rows).toEqual(
    ofFeatures.table.rows.slice(3, 5),
  )

  const { problems } = await invoke('studies.check', { study: { ...study, quantitative: [] } })
  expect(problems[0].cause).toMatch(/not standardised: adc/)
})
