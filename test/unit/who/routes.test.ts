import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../../main/contract/errors'
import { studySettings } from '../../../main/contract/study'
import { trainingTable } from '../../../main/contract/training-table'
import { Random } from '../../../main/engine/statistics/random'
import { planTraining } from '../../../main/jobs/analysis/read-table'
import { refusal } from '../../support/messages'
import { routes, validated } from '../../support/routes'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { csvOf } from '../../support/synthetic-scans'

function fileOf(rows, name = 'features.csv') {
  const path = join(scratchFolder(), name)
  writeFileSync(path, csvOf(rows))
  return path
}

/** Synthetic noise, in which a person's visits are alike and share a class. */
function noise({ seed = 1, people = 40, visits = 2, features = 24, alike = 0.9 }, named) {
  const random = new Random(seed)
  const rows = Array.from({ length: people }, (_, person) => {
    const own = Array.from({ length: features }, () => Math.sqrt(alike) * random.normal())
    return Array.from({ length: visits }, (_, visit) => ({
      ...named(person, visit, random),
      y: person % 2 ? 'high' : 'low',
      ...Object.fromEntries(
        own.map((value, j) => [`x${j}`, value + Math.sqrt(1 - alike) * random.normal()]),
      ),
    }))
  })
  return random.shuffle(rows.flat())
}

async function peopleTrainedOn(path, options = {}) {
  const table = trainingTable.parse({ path, target: 'y', ...options })
  const { data } = await planTraining(table, studySettings.parse({}).analysis, 1)
  return new Set(data.dataset.patients).size
}

const word = fc.stringMatching(/^[a-zäé]{3,8}$/)
const mark = fc.constantFrom('_', '-', '.', ' ', '')
const unrelated = (_person, _visit, random) => ({ id: random.integer(2 ** 40).toString(36) })
const naming = fc.oneof(
  fc
    .tuple(word, mark, fc.uniqueArray(word, { minLength: 3, maxLength: 3 }))
    .map(([stem, between, visits]) => (person, visit) => ({
      id: `${stem}${person}${between}${visits[visit]}`,
    })),
  fc.tuple(word, mark).map(([stem, between]) => (person, visit) => ({
    id: `${'abc'[visit]}${between}${stem}${person}`,
  })),
  word.map((name) => (person, visit, random) => ({
    ...unrelated(person, visit, random),
    [`${name}_`]: `k${person}`,
  })),
  word.map((name) => (person, visit, random) => ({
    ...unrelated(person, visit, random),
    [`${name}_`]: 7100300 + 13 * person,
  })),
  fc.constant((person, visit) => ({ id: 10 * person + visit })),
  fc.constant(unrelated),
)

test('noise with repeated visits is asked about or scores at chance, alike by each route', () =>
  fc.assert(
    fc.asyncProperty(
      naming,
      fc.nat(),
      fc.integer({ min: 2, max: 3 }),
      async (named, seed, visits) => {
        const options = { path: fileOf(noise({ seed, visits }, named)), id: 'id', target: 'y' }
        const asked = (error) => (error instanceof InputError ? null : Promise.reject(error))
        const trained = await routes.train(options).catch(asked)
        const run = await routes['import and run'](options).catch(asked)
        expect(run?.results.headline).toEqual(trained?.results.headline)
        // A leak gives 1, and chance among 40 people has a standard deviation of about 0.09.
        expect(trained?.results.headline.value ?? 0.5).toBeLessThan(0.77)
        expect(trained?.results.cohort.patients ?? 40).toBeLessThanOrEqual(40)
      },
    ),
    { seed: 15, numRuns: 12 },
  ))

test.each(Object.entries(routes))(
  '%s asks whether a few large groups are patients or sites',
  async (_, route) => {
    const rows = noise({ people: 10, visits: 10, alike: 0.5 }, (a, b) => ({ id: `${a}-${b}` }))
    const options = { path: fileOf(rows), id: 'id', target: 'y' }
    expect(await refusal(route(options))).toMatch(
      /one patient's visits.*\[patientSeparator=-\] \[patient=id\]/,
    )
    const { results } = await route({ ...options, patientSeparator: '-' })
    expect(results.cohort.patients).toBe(10)
  },
)

test('the person is stored at import, later tables add to them, and deletion forgets an id', async () => {
  const invoke = await newWorkspace()
  const importRows = (rows, options = {}) =>
    invoke('tables.import', { path: fileOf(rows), id: 'scan', unmatched: 'add', ...options })
  const people = async () => {
    const { rows } = await invoke('cohorts.listing', {})
    return Object.fromEntries(rows.map(({ code, person }) => [code, person]))
  }
  const three = (make) => [1, 2, 3].map(make)
  await importRows(three((n) => ({ scan: `A${n}-pre`, participant_id: `sub${n}` })))
  await importRows(three((n) => ({ scan: `A${n}-post`, age: n })))
  expect(await people()).toMatchObject({ 'A1-pre': 'A1', 'A1-post': 'A1', 'A2-pre': 'A2' })
  await importRows([{ scan: 'later', participant_id: 'sub2' }])
  expect(await people()).toMatchObject({ 'A2-post': 'sub2', later: 'sub2' })

  await importRows([
    ...three((n) => ({ scan: `x${n}`, MRN: 5000001 })),
    ...three((n) => ({ scan: `y${n}`, MRN: 6000000 + n })),
  ])
  expect(await people()).toMatchObject({ x1: 'x1', x2: 'x1', x3: 'x1', y2: 'y2' })
  const { rows } = await invoke('cohorts.listing', {})
  await invoke('workspace.deletePatients', {
    patientIds: [rows.find(({ code }) => code === 'x1').id],
  })
  expect(await people()).toMatchObject({ x2: 'x2', x3: 'x2' })

  await importRows(
    [{ scan: 'A3-pre' }, { scan: 'A3-post' }].map((row) => ({ ...row, age: 3 })),
    { patient: 'scan' },
  )
  expect(await people()).toMatchObject({ 'A3-pre': 'A3-pre', 'A3-post': 'A3-post' })
})

test.each(['study', 'lesion', 'class_id', 'site_id'])(
  'a few categories under the name %s are not taken for the ids',
  async (name) => {
    const rows = noise({ visits: 1 }, (person) => ({ [name]: 'ABC'[person % 3] }))
    expect(await peopleTrainedOn(fileOf(rows))).toBe(40)
  },
)

test('voting is refused where the ids that were guessed never repeat', async () => {
  const rows = noise({}, (person, visit) => ({ index: 2 * person + visit, patient: `P${person}` }))
  expect(await refusal(peopleTrainedOn(fileOf(rows), { vote: true }))).toMatch(
    /no two rows have the same "index".*\[id\]/,
  )
})

test('visits are seen in a second column of names, and in ids that have a gap', async () => {
  const rows = noise({ alike: 0.5, features: 8 }, (person, visit) => ({
    id: 2 * person + visit,
    file: `P${person}_${['pre', 'post'][visit]}.nii`,
  }))
  expect(await peopleTrainedOn(fileOf(rows))).toBe(40)
  const gapped = rows.map(({ id: _id, file, ...row }, n) => ({ id: n === 5 ? '' : file, ...row }))
  expect(await peopleTrainedOn(fileOf(gapped))).toBe(41)
})

test('an imported feature table keeps its numbered sites as a variable', async () => {
  const invoke = await newWorkspace()
  const rows = noise({ visits: 1 }, (person) => ({ id: `P${person}`, site_id: person % 3 }))
  const { preview } = await invoke('tables.import', {
    path: fileOf(rows),
    id: 'id',
    kind: 'features',
  })
  expect(preview.columns.find(({ name }) => name === 'site_id').use).toBe('variable')
})

async function newWorkspace() {
  const { invoke } = testServices(1)
  await invoke('workspace.create', { path: join(scratchFolder(), 'workspace') })
  return invoke
}

test('features show who is who although the clinical sheet came first', async () => {
  const invoke = await newWorkspace()
  const rows = noise({ alike: 0.5 }, (person, visit) => ({ id: `${'xy'[visit]}-${person}` }))
  await invoke('tables.import', { path: fileOf(rows.map(({ id, y }) => ({ id, y }))) })
  await invoke('tables.import', { path: fileOf(rows), kind: 'features' })
  const listing = await invoke('cohorts.listing', {})
  expect(new Set(listing.rows.map(({ person }) => person)).size).toBe(40)
})

test('an export keeps the people whom an unstored column showed', async () => {
  const invoke = await newWorkspace()
  const rows = noise({ alike: 0 }, (person, visit, random) => ({
    ...unrelated(person, visit, random),
    MRN: 5000001 + person,
  }))
  await invoke('tables.import', { path: fileOf(rows), kind: 'features' })
  const path = join(scratchFolder(), 'cohort.csv')
  await invoke('cohorts.export', { path })
  expect(await peopleTrainedOn(path)).toBe(40)
})

test('validation knows a trainee under another id and with fewer digits, and their other visit', async () => {
  const all = noise({ people: 60 }, (person, visit) => ({
    id: `P${person}_${visit}`,
    person,
    visit,
  }))
  const plain = (rows) => rows.map(({ person: _person, visit: _visit, ...row }) => row)
  const { folder } = await routes.train({
    path: fileOf(plain(all.filter(({ person, visit }) => person < 30 && visit === 0))),
    target: 'y',
    analysis: { models: [{ learner: { use: 'lda' } }], validation: [{ use: 'hold-out' }] },
  })
  const resaved = plain(all).map((row) => ({
    ...Object.fromEntries(
      Object.entries(row).map(([name, value]) => [name, value.toFixed?.(5) ?? value]),
    ),
    id: `new${row.id}`,
  }))
  expect((await validated(join(folder, 'model.gyrus'), fileOf(resaved))).cohort).toMatchObject({
    patients: 30,
    leftOut: [{ samples: 60 }],
  })
})
