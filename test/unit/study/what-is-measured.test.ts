import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { recipeSettings } from '../../../main/contract/study'
import { Random } from '../../../main/engine/statistics/random'
import { writeVolume } from '../../../main/formats/image'
import { markQuantitativeMaps } from '../../../main/jobs/studies/plan-quantitative'
import { centredGrid, sampled } from '../../support/ball-head'
import { modelBench } from '../../support/models'

/** Small synthetic brains with a round lesion. `patientOf` gives each one's own settings. */
async function cohort(count, patientOf) {
  const bench = modelBench()
  const rows = []
  for (let n = 0; n < count; n++) {
    const { sliceMm = 2, enhances = true, adc = 1000 } = patientOf(n)
    const random = new Random(`lesion ${n}`)
    const grid = centredGrid([20, 20, Math.round(40 / sliceMm)], [2, 2, sliceMm])
    const radiusMm = 10 + 3 * random.uniform()
    const labelAt = (point) => {
      const depth = Math.hypot(...point) / radiusMm
      return depth > 1 ? 0 : depth > 0.6 ? 2 : enhances ? 4 : 1
    }
    const scan = (brain, lesion, noise) => (point) =>
      Math.hypot(...point) > 18 ? 0 : (labelAt(point) ? lesion : brain) + noise * random.normal()
    const row = { patient: `P${n}`, kind: n % 2 ? 'B' : 'A' }
    const volumes = {
      t1ce: scan(300, 500, 30),
      flair: scan(200, 600, 30),
      adc: scan(800, adc, 0),
      mask: labelAt,
    }
    for (const [name, valueAt] of Object.entries(volumes)) {
      row[name] = `${n}-${name}.nii`
      await writeVolume(join(bench.folder, row[name]), sampled(grid, valueAt))
    }
    rows.push(row)
  }
  await bench.invoke('workspace.create', { path: join(bench.folder, 'workspace') })
  await bench.invoke('cohorts.importManifest', { path: bench.file(rows) })
  const run = async (study, analysis = {}) => {
    const { id } = await bench.invoke('runs.start', {
      study: {
        outcome: { use: 'classes', variable: 'kind' },
        labels: 'brats',
        preprocessing: { registration: { mode: 'never' } },
        ...study,
        analysis: {
          models: [{ learner: { use: 'logistic', l1Ratio: 0, penalty: 0.05 } }],
          validation: [{ use: 'k-fold', folds: 3, repeats: 1 }],
          resamples: 100,
          importance: false,
          ...analysis,
        },
      },
    })
    const outPath = bench.fresh()
    await bench.invoke('runs.export', { id, outPath })
    const read = (name) => readFileSync(join(outPath, name), 'utf8')
    return {
      features: parse(read('features.csv'), { columns: true }),
      results: JSON.parse(read('results.json')),
      modelPath: join(outPath, 'model.gyrus'),
    }
  }
  return { ...bench, rows, run }
}

test('an absent region has a volume of 0 and an indicator, in a run and in its model', async () => {
  const { run, predict, rows } = await cohort(12, (n) => ({ enhances: n % 2 === 1 }))
  const study = {
    sequences: ['t1ce', 'flair'],
    regions: [{ name: 'enhancing', use: 'labels', labels: ['enhancing'] }],
    features: {
      families: [
        { use: 'morphology', features: ['volume', 'sphericity', 'com'] },
        { use: 'statistics', features: ['mean'] },
      ],
    },
  }
  const { features, results, modelPath } = await run(study)
  expect(features[0]).toEqual({
    ...{ sample: 'P0', patient: 'P0', class: 'A' },
    'tumour volume': expect.stringMatching(/^[1-9]\d*$/),
    t1ce_enhancing_original_morph_com: '',
    t1ce_enhancing_original_stat_mean: '',
    flair_enhancing_original_morph_com: '',
    flair_enhancing_original_stat_mean: '',
    enhancing_original_morph_volume: '0',
    enhancing_original_morph_sphericity: '',
    enhancing_present: '0',
  })
  expect(results.headline.value).toBe(1)
  const { cases } = await predict(modelPath, rows.slice(0, 2))
  expect(cases.map(({ prediction }) => prediction)).toEqual(['A', 'B'])

  // Shape that is measured once equals what each sequence gives.
  const { features: apart } = await run({ ...study, shape: 'each-sequence' })
  expect(features[1].enhancing_present).toBe('1')
  for (const name of ['enhancing_original_morph_volume', 'enhancing_original_morph_sphericity'])
    expect(features[1][name]).toBe(apart[1][`flair_${name}`])

  const arms = [{ name: 'size', features: ['flair_*_volume'] }]
  const narrow = await run(study, { arms })
  expect(narrow.results.settings.arms[0].features).toEqual([
    'enhancing_original_morph_volume',
    'enhancing_present',
  ])
})

test('ADC keeps its units while the other sequences are standardised, unless it is asked for', async () => {
  const { run, invoke } = await cohort(6, (n) => ({ adc: 1000 + 100 * n }))
  const meansOf = ({ features }, sequence) =>
    features.map((row) => Number(row[`${sequence}_tumour_original_stat_mean`]))
  const preprocessing = {
    registration: { mode: 'never' },
    biasCorrection: { mode: 'always', levels: 1, iterations: 2 },
    standardisation: 'nyul',
  }
  const features = {
    normalise: { over: 'brain' },
    families: [{ use: 'statistics', features: ['mean'] }],
  }
  const study = { sequences: ['flair', 'adc'], preprocessing, features }
  const usual = await run(study)
  expect(meansOf(usual, 'adc')).toEqual([1000, 1100, 1200, 1300, 1400, 1500])
  expect(Math.max(...meansOf(usual, 'flair'))).toBeLessThan(5)
  const { recipe } = await invoke('models.inspect', { modelPath: usual.modelPath })
  expect(recipe.quantitative).toEqual(['adc'])

  const bySequence = [{ sequence: 'adc', standardisation: 'zscore' }]
  const asked = await run({ ...study, preprocessing: { ...preprocessing, bySequence } })
  expect(Math.max(...meansOf(asked, 'adc'))).toBeLessThan(5)
})

test('maps are told from weighted scans by their names', () => {
  const maps = ['adc', 'adc_b1000', 'dti-fa', 'rcbv', 'nrcbv', 'cbf map', 'ktrans', 't1map', 'suv']
  maps.push('adc_map', 'dadc', 'ncbv', 'rcbvcorr', 'relcbf', 'k_trans', 'fa', 'blood volume')
  const scans = ['t1', 'headcoil', 'ct1', 't1ce', 't2star', 'flair', 'dwi', 'swi', 'pd', 'mprage']
  const recipe = recipeSettings.parse({ sequences: maps, optionalSequences: scans })
  expect(markQuantitativeMaps(recipe, { problems: [], notes: [] }).quantitative).toEqual(maps)
})

test('a model of uniform voxels resamples new scans of another size, and no others', async () => {
  const { run, invoke, predict, rows, folder } = await cohort(6, () => ({}))
  const families = [{ use: 'glcm' }]
  const modelOf = async (features, more = {}) =>
    (await run({ sequences: ['flair'], features: { families, ...features }, ...more })).modelPath
  const [usual, never] = [await modelOf({}), await modelOf({}, { commonVoxelSize: false })]
  const { recipe } = await invoke('models.inspect', { modelPath: usual })
  expect(recipe.measurements[0].trainedVoxelMm).toEqual([2, 2, 2])

  const thick = await cohort(1, () => ({ sliceMm: 5 }))
  const predicted = async (modelPath, { folder, rows: [{ flair, mask }] }) =>
    (
      await predict(modelPath, [
        { patient: 'N', flair: join(folder, flair), mask: join(folder, mask) },
      ])
    ).table.rows
  expect(await predicted(usual, { folder, rows })).toEqual(await predicted(never, { folder, rows }))
  const resampled = await predicted(usual, thick)
  expect(resampled).not.toEqual(await predicted(never, thick))
  expect(resampled).toEqual(
    await predicted(await modelOf({ resample: { spacingMm: [null, null, 2] } }), thick),
  )
})

test('a label that is only slice thickness is not credited to the features', async () => {
  const { run, invoke } = await cohort(30, (n) => ({ sliceMm: n % 2 ? 5 : 2 }))
  const { results, modelPath } = await run({
    sequences: ['flair'],
    features: { families: [{ use: 'glcm' }, { use: 'statistics' }] },
  })
  const { recipe } = await invoke('models.inspect', { modelPath })
  expect(recipe.measurements[0].features.resample.spacingMm).toBe(2.4)
  // Resampling leaves thick slices smoother, so the features still tell the classes apart.
  expect(results.headline.value).toBeGreaterThan(0.9)
  expect(['unproven', 'negligible']).toContain(results.addedValue)
})
