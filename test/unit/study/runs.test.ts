import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { writeSeries } from '../../../main/formats/image'
import { readTable } from '../../../main/formats/table'
import { centredGrid, sampled } from '../../support/ball-head'
import { emptyWorkspace } from '../../support/cohort'
import { csvOf, scanStudy } from '../../support/synthetic-scans'

const grid = centredGrid([24, 28, 10], [4, 4, 8])
const patients = [0, 1, 2, 3, 4, 5]
const lesionMm = ([x, y, z]) => Math.hypot(x - 20, y + 8, z - 4)
const inBrain = ([x, y, z]) => Math.hypot(x / 44, y / 52, z / 36) < 1
/** Relative concentration in each frame. */
const bolus = [0, 0, 0, 0, 0.5, 1, 0.5, 0.1, 0, 0, 0, 0]

const base = {
  outcome: { use: 'classes', variable: 'kind' },
  sequences: ['flair'],
  preprocessing: { registration: { mode: 'never' }, motionCorrection: 'never' },
  features: { families: [{ use: 'statistics', features: ['mean'] }] },
  analysis: { ...scanStudy.analysis, validation: [{ use: 'k-fold', folds: 2, repeats: 1 }] },
}

/** Synthetic heads. Patient n's lesion is 200 + 10 n, gains 50 (n + 1) a visit, and has n + 2 times the blood of the rest. */
async function cohort(visits = 1) {
  const made = await emptyWorkspace()
  const write = async (name, ...valuesAt) => {
    const frames = valuesAt.map((valueAt) => sampled(grid, valueAt).voxels)
    const secondsPerFrame = frames.length > 1 ? 1.5 : null
    await writeSeries(join(made.folder, `${name}.nii`), { grid, frames, secondsPerFrame })
    return `${name}.nii`
  }
  const head = (lesion, rest) => (point) => (lesionMm(point) < 13 ? lesion : inBrain(point) * rest)
  const mask = await write('mask', (point) => Number(lesionMm(point) < 13))
  const mask_second = await write('second', (point) => Number(lesionMm(point) < 9))
  const rows = []
  for (const n of patients) {
    const signal = (blood, level) => 10_000 * Math.exp(-0.1 * blood * level)
    const dsc = await write(`dsc${n}`, ...bolus.map((c) => head(signal(n + 2, c), signal(1, c))))
    for (let visit = 0; visit < visits; visit++) {
      const flair = await write(
        `flair${n}-${visit}`,
        head(200 + 10 * n + 50 * visit * (n + 1), 100),
      )
      const clinical = {
        kind: n < 3 ? 'A' : 'B',
        age: 40 + ((7 * n) % 11),
        survival_days: 900 - 90 * n,
        event: 1,
      }
      rows.push({
        patient: `P${n}`,
        exam: `visit ${visit}`,
        flair,
        dsc,
        mask,
        mask_second,
        ...clinical,
      })
    }
  }
  const importRows = () =>
    made.invoke('cohorts.importManifest', {
      path: made.file('manifest.csv', csvOf(rows)),
      yes: true,
    })
  await importRows()
  const run = async (study) => {
    const details = await made.invoke('runs.get', await made.invoke('runs.start', { study }))
    expect(details.account.failures).toEqual([])
    const folder = join(made.path, 'runs', String(details.id))
    const { columns } = await readTable(join(folder, 'features.csv'))
    const column = (name) => [...columns.find((own) => own.name === name).numbers]
    return { ...details, column, report: readFileSync(join(folder, 'report.html'), 'utf8') }
  }
  return { ...made, rows, write, head, importRows, run }
}

const mean = 'flair_tumour_original_stat_mean'

test('every exam can be a sample, or be set against the first', async () => {
  const { run } = await cohort(2)
  const each = await run({ ...base, exams: 'each' })
  expect(each.column(mean)).toEqual(patients.flatMap((n) => [200 + 10 * n, 250 + 60 * n]))
  const { heldOutIn } = each.results.validations[0]
  for (const n of patients) expect(heldOutIn[2 * n]).toEqual(heldOutIn[2 * n + 1])

  const change = await run({ ...base, deltas: { over: 'exams', lists: [2] } })
  expect(change.column(`list2_${mean}`)).toEqual(patients.map((n) => 50 * (n + 1)))
  expect(change.account.extracted).toBe(0)
  expect(change.report).toContain('first two exams')
})

test('voxels are rows that vote', async () => {
  const { run } = await cohort()
  const { column, results } = await run({ ...base, measurements: [{ use: 'voxels', count: 4 }] })
  expect(column('flair_tumour_original')).toEqual(
    patients.flatMap((n) => Array(4).fill(200 + 10 * n)),
  )
  expect(results.cohort.samples).toHaveLength(6)
})

test('a margin of less than a voxel still tests robustness, beside a second reader', async () => {
  const { run } = await cohort()
  const robust = async (replicates) => {
    const models = [{ ...base.analysis.models[0], steps: [{ use: 'robustness' }] }]
    const { results } = await run({ ...base, replicates, analysis: { ...base.analysis, models } })
    return results.warnings.join()
  }
  expect(await robust({ readers: true })).toContain('1 of 1 features were robust')
  expect(await robust({ marginsMm: [1] })).toContain('0 of 1 features were robust')
})

test("a third reader of a few exams does not discard the second reader's masks", async () => {
  const { run, rows, write, importRows } = await cohort()
  const third = await write('third', (point) => Number(lesionMm(point) < 17))
  rows.forEach((row, n) => (row.mask_a = n < 3 ? third : ''))
  await importRows()
  const { results, report } = await run({ ...base, replicates: { readers: true } })
  // The second reader's masks lie inside the uniform lesion, so they agree exactly.
  expect(results.reliability).toMatchObject([
    { source: 'readers', masks: 2, features: [{ patients: 6, agreement: { value: 1 } }] },
  ])
  expect(report).toContain('Readers are compared on 2 masks of each exam')
})

test('perfusion maps and frames are measured, and the run is stale when the outlined scan changes', async () => {
  const { run, rows, write, head, importRows, invoke } = await cohort()
  const { id, column } = await run({
    ...base,
    sequences: ['dsc'],
    measurements: [{ use: 'perfusion', maps: ['rcbv'], recoveryFrames: 3 }, { use: 'frames' }],
    deltas: { lists: [2] },
  })
  const frames = column('list2_dsc_tumour_original_stat_mean').slice(0, bolus.length)
  frames.forEach((value, t) => expect(value).toBeCloseTo(10_000 * Math.expm1(-0.2 * bolus[t]), -1))
  const blood = column('dsc_tumour_rcbv_original_stat_mean').filter((_, row) => row % 12 === 0)
  // Blood volume is relative to the whole brain's, of which the lesion is a share.
  const [lesion, brain] = [head(1, 0), head(1, 1)].map((own) => sum(sampled(grid, own).voxels))
  blood.forEach((value, n) =>
    expect(value).toBeCloseTo((n + 2) / (1 + ((n + 1) * lesion) / brain), 2),
  )

  expect(await invoke('runs.staleness', { id })).toEqual({ changed: [], added: [], removed: [] })
  rows[1].flair = await write('another', head(333, 100))
  await importRows()
  expect(await invoke('runs.staleness', { id })).toMatchObject({ changed: ['P1'] })
  const { reportPath } = await invoke('reports.locate', { id })
  expect(readFileSync(reportPath, 'utf8')).toMatch(/out of date: .*\(patients changed: 1\)/)
})

test("the manual's example study runs", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/reference/study.md'), 'utf8')
  const study = parse(/```yaml\n([^`]*use: mr8[^`]*)```/.exec(manual)[1])
  const { run } = await cohort()
  const { column, results } = await run({
    ...study,
    analysis: { ...base.analysis, ...study.analysis },
  })
  expect(results.cohort.features).toBe(32)
  expect(Math.min(...column('flair_tumour-minus-normal_mr7_stat_mean'))).toBeGreaterThan(0)
})

test('an imported table is enough, and its copies of the outcome are not features', async () => {
  const { invoke, importText } = await emptyWorkspace()
  const random = new Random(1)
  const ids = Array.from({ length: 16 }, (_, n) => n)
  const clinical = (n) => ({ grade: 1 + (n % 4), survival_days: 100 + 40 * n, event: 1 })
  await importText(csvOf(ids.map((n) => ({ patient: `P${n}`, ...clinical(n) }))))
  const table = ids.map((n) => ({
    patient: `P${n}`,
    texture: random.normal(),
    Grade: 1 + (n % 4),
    target: Number(n % 4 > 1),
    t: (100 + 40 * n) / 7,
  }))
  await importText(csvOf(table), { kind: 'features' }, 'radiomics.csv')
  const study = { featureTables: ['radiomics'], measurements: [] }
  const classes = [
    { name: 'low', values: [1, 2] },
    { name: 'high', values: [3, 4] },
  ]
  for (const [outcome, dropped, features] of [
    [{ use: 'classes', variable: 'grade', classes }, 'target.', 2],
    [{ use: 'survival' }, 't.', 3],
  ]) {
    const { id } = await invoke('runs.start', {
      study: {
        ...study,
        outcome,
        analysis: { validation: base.analysis.validation, resamples: 100 },
      },
    })
    const { notes, results } = await invoke('runs.get', { id })
    expect(notes.at(-1)).toContain(`copies of the outcome: ${dropped}`)
    expect(results.cohort.features).toBe(features)
  }
})
