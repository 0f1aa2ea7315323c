import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { csvText } from '../../../main/formats/table'
import { refusal, withSettings } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices, trainedResults } from '../../support/services'
import { syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const cohort = syntheticCohort({ sizes: [16, 16], informative: 2, features: 3 })
const { days, events } = withSurvival(cohort).outcome
const each = (cell) => cohort.patients.map((_, row) => cell(row))
const clean = {
  id: each((row) => String(row).padStart(3, '0')),
  grade: each((row) => (cohort.outcome.labels[row] ? 'high' : 'low')),
  ...Object.fromEntries(cohort.columns.map(({ name, values }) => [name, [...values]])),
}

function tableFile(columns, name = 'table.csv', folder = scratchFolder()) {
  const path = join(folder, name)
  const rows = Object.values(columns)[0].map((_, row) =>
    Object.values(columns).map((cells) => cells[row]),
  )
  writeFileSync(path, csvText({ header: Object.keys(columns), rows }))
  return path
}

async function train(columns, options = {}, workers = 2) {
  const services = testServices(workers)
  const outPath = scratchFolder()
  const results = await trainedResults(services, {
    path: tableFile(columns),
    id: 'id',
    target: 'grade',
    outPath,
    ...options,
  })
  const text = (name) => readFileSync(join(outPath, name), 'utf8')
  const notes = services.tasks
    .list()
    .flatMap((task) => task.notes.map(withSettings))
    .join('\n')
  return {
    results,
    notes,
    json: text('results.json'),
    predictions: parse(text('predictions.csv'), { columns: true }),
  }
}

it('writes the same results with any number of workers, and others with another seed', async () => {
  const [one, three, reseeded] = [
    await train(clean, {}, 1),
    await train(clean, {}, 3),
    await train(clean, { seed: 7 }),
  ]
  expect(three.json).toBe(one.json)
  expect(reseeded.predictions).not.toEqual(one.predictions)
  expect(JSON.parse(one.json).headline).toEqual({
    metric: 'auc',
    value: expect.closeTo(0.92, 0),
    low: expect.any(Number),
    high: expect.any(Number),
  })
  expect(Object.keys(one.predictions[0])).toEqual([
    'id',
    'observed',
    'prediction',
    'probability_low',
    'probability_high',
    'folds',
  ])
  expect(one.predictions.map(({ id }) => id)).toEqual(clean.id)
})

it('takes neither diagnostics, text, excluded columns nor a copy of the outcome as features', async () => {
  const labels = [...cohort.outcome.labels]
  const { results, notes } = await train(
    {
      ...clean,
      diagnostics_Mean: clean.f0,
      scanner: each((row) => (row % 2 ? 'GE' : 'Siemens')),
      sex: each((row) => (row % 3 ? 'F' : 'M')),
      scratch_1: clean.f1,
      code: labels.map((label) => 2 - label),
      leak: labels.map((label, row) => label + row / 100),
    },
    { covariates: ['Sex'], exclude: ['scratch*'], positive: ['HIGH'] },
  )
  expect(notes).toContain('Features (4): f0, f1, f2, leak.')
  expect(notes).toContain('copies of the outcome: code')
  expect(results.warnings.join()).toContain('Near-perfect as a single predictor: "leak"')
  expect(results.cohort).toMatchObject({ classes: ['low', 'high'], covariates: ['sex'] })
})

it.each([
  ['a repeated id', { id: each((row) => `P${row >> 1}`) }],
  ['a suffix', { id: each((row) => `P${row >> 1}_${row % 2}1`) }],
  ['a patient column', { 'Patient ID': each((row) => row >> 1) }],
])("keeps a patient's rows in one fold, given %s", async (_, columns) => {
  const { results, predictions } = await train({ ...clean, ...columns })
  expect(results.cohort).toMatchObject({ patients: 16, features: 3 })
  expect(predictions.map(({ folds }) => folds)).toEqual(each((row) => predictions[row ^ 1].folds))
})

it('joins survival from a second table, whose other columns stay out', async () => {
  const clinical = {
    case: clean.id,
    weeks: each((row) => (row === 0 ? 'NA' : days[row] / 7)),
    status: each((row) => events[row] + 1),
    afterwards: clean.f0,
  }
  const reversed = Object.fromEntries(
    Object.entries(clinical).map(([name, cells]) => [name, cells.toReversed()]),
  )
  const columns = { ...clean, months: each((row) => days[row] / 30), PFS_days: clean.f1 }
  const options = { target: undefined, joinPaths: [tableFile(reversed)], joinId: 'case' }
  const survival = { time: 'weeks', event: 'status' }
  expect(await refusal(train(columns, { ...options, survival }))).toContain('[eventValues]')
  const { results, predictions, notes } = await train(columns, {
    ...options,
    survival: { ...survival, eventValues: ['2'] },
  })
  expect(results.cohort).toMatchObject({ kind: 'survival', patients: 31, features: 3 })
  expect(notes).toContain('Left out (No survival record): 000.')
  expect(predictions.map((row) => [Math.round(row.days), Number(row.event)])).toEqual(
    each((row) => [days[row], events[row]]).slice(1),
  )
})

it('takes the analysis and the seed from a study file', async () => {
  const studyPath = join(scratchFolder(), 'study.yaml')
  writeFileSync(
    studyPath,
    'seed: 9\nanalysis:\n  models: [{ learner: { use: lda } }]\n  validation: [{ use: hold-out }]\n',
  )
  const { results } = await train(clean, { studyPath })
  expect(results).toMatchObject({
    seed: 9,
    fits: [{ model: 'lda' }],
    validations: [{ scheme: 'hold-out' }],
  })
})

it.each([
  [{}, { target: undefined }, /Say what to predict/],
  [{}, { target: 'f0' }, /32 different values/],
  [{}, { positive: ['medium'] }, /no value "medium". Its values are: low \(16\), high \(16\)/],
  [{ f1: clean.f1.with(2, '1.5?') }, {}, /row 4, column "f1".* \[exclude\]/],
  [{}, { exclude: ['f9'] }, /no column matches "f9"/],
  [{}, { exclude: ['f*'] }, /no numeric column left/],
  [{ grade: clean.grade.with(0, 'other') }, {}, /3 patients in each class, and "other" has 1/],
  [
    { age: each((row) => (row === 4 ? 'old' : 40 + row)) },
    { covariates: ['age'] },
    /row 6, column "age": "old" is not a number/,
  ],
])('refuses bad input with its cause (%#)', async (columns, options, message) => {
  expect(await refusal(train({ ...clean, ...columns }, options))).toMatch(message)
})

it('never writes over its own table', async () => {
  const outPath = scratchFolder()
  const path = tableFile(clean, 'predictions.csv', outPath)
  await expect(train(clean, { path, outPath })).rejects.toThrow(/would be written over/)
  expect(existsSync(join(outPath, 'results.json'))).toBe(false)
})

it('numbers the rows of a table with no id, and finds the ids of one that has them', async () => {
  const { id, ...anonymous } = clean
  const { predictions, notes } = await train(anonymous, { id: undefined })
  expect(predictions.map(({ row }) => Number(row))).toEqual(each((row) => row + 2))
  expect(notes).toMatch(/named by their numbers/)
  const numbered = await train(
    { PatientID: each((row) => row >> 1), ...anonymous },
    { id: undefined },
  )
  expect(numbered.results.cohort).toMatchObject({ patients: 16, features: 3 })
  const coded = await train({ ...anonymous, who: id.map((n) => `P${n}`) }, { id: undefined })
  expect(coded.predictions[0].who).toBe('P000')
})

it('points to a join where the outcome is not in the table', async () =>
  expect(await refusal(train(clean, { target: 'idh' }))).toMatch(/no column "idh".*\[joinPaths\]/))

it('joins a table by the one column that holds the ids, whatever its name', async () => {
  const { grade, ...features } = clean
  const joined = (columns) => train(features, { joinPaths: [tableFile({ ...columns, grade })] })
  expect((await joined({ SubjectID: clean.id })).notes).toMatch(/by its column "SubjectID"/)
  expect(await refusal(joined({ SubjectID: clean.id, ScanID: clean.id }))).toMatch(/\[joinId\]/)
})

it('follows a patient column of a joined table, unless told to keep ids apart', async () => {
  const joinPaths = [
    tableFile({ id: clean.id, patient: each((row) => (row < 4 ? 'NA' : row >> 1)) }),
  ]
  const { results, predictions } = await train(clean, { joinPaths })
  expect(results.cohort.patients).toBe(4 + 14)
  for (let row = 4; row < 32; row++) expect(predictions[row].folds).toBe(predictions[row ^ 1].folds)
  expect((await train(clean, { joinPaths, patient: 'id' })).results.cohort.patients).toBe(32)
})

it('keeps one scan under two ids in one fold, but not rows that are alike by chance', async () => {
  const twice = (cell) =>
    Object.fromEntries([0, 1, 2, 3, 4].map((j) => [`f${j}`, each((row) => cell(row >> 1, j))]))
  const { results, predictions, notes } = await train({
    ...clean,
    ...twice((scan, j) => Math.sin(1 + 5 * scan + j)),
  })
  expect(results.cohort.patients).toBe(16)
  expect(predictions.map(({ folds }) => folds)).toEqual(each((row) => predictions[row ^ 1].folds))
  expect(notes).toContain('one fold: (000, 001), (002, 003)')
  const scores = await train({ ...clean, ...twice((scan, j) => (scan + j) % 5) })
  expect(scores.results.cohort.patients).toBe(32)
})

it('takes no hospital number or date as a feature, unless it is asked for by name', async () => {
  const columns = {
    ...clean,
    MRN: each((row) => 4812345 + 7 * row),
    scanned: each((row) => 20110401 + (row % 20)),
  }
  const { json, notes } = await train(columns)
  expect(notes).toContain('may identify a patient: MRN, scanned.')
  expect(json).not.toMatch(/4812345\b|20110401/)
  expect((await train(columns, { features: ['f*', 'scanned'] })).results.cohort.features).toBe(4)
})

it.each([[[]], [['3']]])(
  'leaves out what follows from a target of three values, with %j positive',
  async (positive) => {
    const grade = each((row) => 2 + (row % 3))
    const { notes } = await train(
      {
        ...clean,
        grade,
        coded: grade.map((own) => 10 * own),
        highest: grade.map((own) => Number(own === 4)),
        idh: grade.map((own) => Number(own < 4)),
      },
      { positive, negative: positive.map(() => '*'), covariates: ['idh'] },
    )
    expect(notes).toContain('copies of the outcome: coded, highest.')
  },
)

it('reads a minus beside a plus as a class', async () => {
  const { results } = await train({ ...clean, grade: each((row) => ['-', '+', '++'][row % 3]) })
  expect(results.cohort).toMatchObject({ classes: ['-', '+', '++'], patients: 32 })
})
