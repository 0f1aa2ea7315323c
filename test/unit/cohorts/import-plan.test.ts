import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeTable } from '../../../main/formats/table'
import { listChanges } from '../../../main/rules/import-changes'
import { emptyWorkspace, smallWorkspace } from '../../support/cohort'
import { refusal, withSettings } from '../../support/messages'
import { slice, writeSlices } from '../imaging/dicom-files'

/** A cohort from one hospital, whose ids are 001 and 002, and four images in all. */
async function firstHospital() {
  const made = await emptyWorkspace()
  for (const [seed, name] of ['a', 'b', 'c', 'd'].entries()) await made.images(name, seed)
  const first = 'patient,flair,age,sex\n001,a.nii.gz,30,F\n002,b.nii.gz,41,M\n'
  await made.importText(first, {}, 'first.csv')
  const preview = async (text) =>
    (await made.invoke('tables.preview', { path: made.file('table.csv', text) })).effects
  const state = async () => [
    await made.invoke('cohorts.patient', { patientId: await made.idOf('001') }),
    readdirSync(join(made.path, 'volumes')),
  ]
  return { ...made, first, preview, state }
}

describe('a second source with the same ids', () => {
  test.each([
    [
      'the same sequence',
      'patient,flair\n001,c.nii.gz\n002,d.nii.gz',
      /replace stored scans \(2\)/,
    ],
    ['another sequence', 'patient,t2\n001,c.nii.gz\n002,d.nii.gz', /from another source \(2\)/],
    ['a first visit', 'patient,exam,flair\n001,preop,c.nii.gz', /from another source \(1\)/],
    ['other ages', 'patient,age\n001,70\n002,65', /other values of age/],
    ['a visit 40 years on', 'patient,exam,flair,age\n001,postop,c.nii.gz,70', /values of age/],
  ])('is asked about when it brings %s', async (_, text, question) => {
    const { importText, preview, state } = await firstHospital()
    const before = await state()
    const { questions, changes } = await preview(text)
    expect(questions.join()).toMatch(question)
    const refused = await refusal(importText(text))
    expect(refused).toMatch(question)
    expect(refused).toContain('[cohort] [yes=true]')
    expect(await state()).toEqual(before)
    expect((await importText(text, { yes: true })).changes).toEqual(changes)
    expect(await state()).not.toEqual(before)
  })

  test('is asked about when it is a folder', async () => {
    const { invoke, images, folder } = await firstHospital()
    const path = join(folder, 'scans')
    mkdirSync(join(path, '001'), { recursive: true })
    await images('scans/001/flair', 9)
    const { changes, questions } = await invoke('imaging.previewImport', { path })
    expect(listChanges(changes)).toBe('1 replaced scan, 1 new mask')
    expect(questions.join()).toContain('flair of 001')
    expect(await refusal(invoke('imaging.importFolder', { path }))).toContain('[yes=true]')
    expect((await invoke('imaging.importFolder', { path, yes: true })).changes).toEqual(changes)
  })

  test('is asked about when it is a feature table of the same name', async () => {
    const { importText } = await emptyWorkspace()
    const features = (text) => importText(`id,mean\n${text}`, { kind: 'features' })
    await features('001,0.5\n002,0.7')
    expect(await refusal(features('001,1.5\n002,1.7'))).toContain('other values of the features')
  })
})

test.each([
  ['itself again', 'patient,flair,age,sex\n001,a.nii.gz,30,F\n002,b.nii.gz,41,M', ''],
  ['a clinical sheet', 'patient,age,kps\n001,30,90\n002,41,70', '2 new values'],
  ['a correction', 'patient,age\n001,31\n002,41', '1 replaced value'],
  ['one recoded column', 'patient,age,sex\n001,30,female\n002,41,male', '2 replaced values'],
  ['a further sequence', 'patient,flair,t2\n001,a.nii.gz,c.nii.gz', '1 new scan'],
  ['masks', 'patient,mask\n001,a_seg.nii.gz', '1 new mask'],
  ['new patients', 'patient,flair\n003,c.nii.gz', '1 new patient, 1 new exam, 1 new scan'],
  [
    'a later visit',
    'patient,exam,flair,age\n001,postop,c.nii.gz,31',
    '1 new exam, 1 new scan, 1 replaced value',
  ],
])('a cohort takes %s with no question, as the preview said', async (_, text, listed) => {
  const { importText, preview, state } = await firstHospital()
  const before = await state()
  const { changes, questions } = await preview(text)
  expect([listChanges(changes), questions, await state()]).toEqual([listed, [], before])
  expect((await importText(text)).changes).toEqual(changes)
})

test('an order of visits that is open is kept as given, and is pointed out', async () => {
  const { importText, invoke, services, idOf } = await emptyWorkspace()
  await importText('id,visit,kps\nP1,north,90\nP1,east,70\nP2,post,1\nP2,pre,2')
  const { exams } = await invoke('cohorts.patient', { patientId: await idOf('P1') })
  expect(exams.map(({ name }) => name)).toEqual(['north', 'east'])
  expect(services.tasks.list().at(-1).notes.map(withSettings).join()).toContain(
    '(patients: 1). For P1, "north" is before "east".',
  )
})

test('DICOM folders named postop and preop are put in order, though imported apart', async () => {
  const { invoke, folder, idOf } = await emptyWorkspace()
  for (const [n, visit] of ['postop', 'preop', 'later'].entries()) {
    const uids = { StudyInstanceUID: `2.25.1${n}`, SeriesInstanceUID: `2.25.2${n}` }
    const slices = [0, 1, 2].map((z) => slice(z, n, { SeriesDescription: 'FLAIR', ...uids }))
    writeSlices(join(folder, visit), slices)
    await invoke('imaging.importFolder', { path: join(folder, visit) })
  }
  const { exams } = await invoke('cohorts.patient', { patientId: await idOf('S1') })
  expect(exams.map(({ name }) => name)).toEqual(['preop', 'postop', 'follow-up-1'])
})

test('a preview counts the events of the patients who will be stored', async () => {
  const { invoke, file } = await smallWorkspace()
  const text = 'id,visit,survival_days,event\nP2,1,90,1\nP2,2,60,1\nP8,1,10,1\nP9,1,20,0'
  const { endpoints } = await invoke('tables.preview', { path: file('t.csv', text) })
  expect(endpoints).toMatchObject([{ events: 1, censored: 0, dropped: 0 }])
})

test('importing again restores a damaged scan, with no repair first', async () => {
  const { invoke, path, manifestPath, idOf } = await smallWorkspace()
  const { exams } = await invoke('cohorts.patient', { patientId: await idOf('P2') })
  truncateSync(join(path, 'volumes', `${exams[0].scans[0].key}.nrrd`), 400)
  expect((await invoke('workspace.check', {})).problems).toHaveLength(1)
  const { changes } = await invoke('tables.import', { path: manifestPath })
  expect(listChanges(changes)).toBe('1 damaged image restored')
  expect((await invoke('workspace.check', {})).problems).toEqual([])
})

test("a folder's damaged images are named in the result", async () => {
  const { invoke, folder, images } = await emptyWorkspace()
  const path = join(folder, 'scans')
  for (const code of ['P1', 'P2']) mkdirSync(join(path, code), { recursive: true })
  await images('scans/P1/flair', 1)
  writeFileSync(join(path, 'P2/flair.nii.gz'), 'no image')
  const { failures } = await invoke('imaging.importFolder', { path, skipDamaged: true })
  expect(failures.map(({ subject }) => subject)).toEqual(['P2, baseline'])
})

test('an export of masks leaves out the excluded, names what failed, and can be repeated', async () => {
  const { invoke, folder, path: workspace, idOf } = await smallWorkspace()
  const [path, patientId] = [join(folder, 'masks'), await idOf('P2')]
  const exported = (more) => invoke('cohorts.exportSegmentations', { path, ...more })
  await invoke('cohorts.exclude', { patientIds: [patientId], reason: 'motion' })
  await exported({})
  expect(readdirSync(path)).toEqual(['CANARY-1_baseline.seg.nrrd'])
  await invoke('cohorts.exclude', { patientIds: [patientId], reason: null })
  const { exams } = await invoke('cohorts.patient', { patientId })
  truncateSync(join(workspace, 'volumes', `${exams[0].segmentations[0].key}.nrrd`), 100)
  expect(await refusal(exported({}))).toContain('[replace=true]')
  expect(await exported({ replace: true })).toMatchObject({
    files: 1,
    failures: [{ subject: 'P2' }],
  })
  await invoke('cohorts.exclude', { patientIds: [await idOf('CANARY-1')], reason: 'motion' })
  expect(await refusal(exported({ replace: true }))).toContain('now excluded: CANARY-1_baseline')
})

test("a workbook's sheets and a cohort's feature tables are listed", async () => {
  const { invoke, folder } = await emptyWorkspace()
  const path = join(folder, 'radiomics.xlsx')
  await writeTable(path, { header: ['id', 'mean', 'skew'], rows: [['P1', 0.5, 2]] })
  expect(await invoke('tables.sheets', { path })).toHaveLength(1)
  await invoke('tables.import', { path, kind: 'features' })
  const { featureTables, rows } = await invoke('cohorts.listing', {})
  expect(featureTables).toEqual([{ name: 'radiomics', featureCount: 2, patientIds: [rows[0].id] }])
})

describe('editing', () => {
  test("changes one exam's value, or keeps each that it replaces in the history", async () => {
    const { invoke, importText, idOf } = await emptyWorkspace()
    await importText('id,visit,kps\nP1,preop,90\nP1,postop,70')
    const patientId = await idOf('P1')
    const edit = { patientId, variable: 'kps', value: 50 }
    expect(await refusal(invoke('cohorts.setValue', edit))).toContain('[exam] [everyExam=true]')
    await invoke('cohorts.setValue', { ...edit, everyExam: true })
    const history = await invoke('cohorts.history', { patientId })
    expect(history.map(({ before }) => before).sort()).toEqual([70, 90])
  })

  test('or importing a category in another case makes no further class', async () => {
    const { invoke, importText, idOf, clinical } = await emptyWorkspace()
    await importText('id,grade\nP1,LGG\nP2,HGG\nP3,HGG')
    await invoke('cohorts.setValue', {
      patientId: await idOf('P2'),
      variable: 'grade',
      value: 'lgg',
    })
    await importText('id,Grade\nP4,hgg', { unmatched: 'add' })
    const grades = Object.values(await clinical()).map(({ grade }) => grade)
    expect(grades).toEqual(['LGG', 'LGG', 'HGG', 'HGG'])
  })

  test.each(['patient', 'Exam', 'flair', 'survival_days', 'AGE'])(
    'refuses a new variable named %s',
    async (name) => {
      const { invoke } = await smallWorkspace()
      const adding = invoke('cohorts.addVariable', { name, type: 'text' })
      expect(await refusal(adding)).toContain(`"${name}"`)
    },
  )
})
