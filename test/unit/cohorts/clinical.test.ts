import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { emptyWorkspace, smallWorkspace } from '../../support/cohort'
import { refusal, withSettings } from '../../support/messages'

test('a preview shows the join and changes nothing; the import skips unmatched ids', async () => {
  const { invoke, file, clinical } = await smallWorkspace()
  const path = file('t.csv', 'ID,idh\nP2,mutant\ncanary-1,wildtype\n')
  const { join } = await invoke('tables.preview', { path })
  expect(join).toMatchObject({ matched: 1, unmatched: ['canary-1'], absent: ['CANARY-1'] })
  expect((await clinical()).P2).not.toHaveProperty('idh')
  await invoke('tables.import', { path })
  expect(await clinical()).toEqual({
    'CANARY-1': expect.objectContaining({ idh: null }),
    P2: expect.objectContaining({ idh: 'mutant' }),
  })
})

test('a table that matches no one is refused, unless a variable holds its ids', async () => {
  const { importText, clinical } = await smallWorkspace()
  await importText('patient,trial_id\nP2,T-9\n')
  await expect(importText('id,kps\nT-9,80\n')).rejects.toThrow('no id matches')
  await importText('id,kps\nT-9,80\n', { matchOn: 'trial_id' })
  expect((await clinical()).P2.kps).toBe(80)
})

test('a value keeps every digit', async () => {
  const { importText, clinical } = await emptyWorkspace()
  await importText('id,x\nP1,952.3362783763864\n')
  expect((await clinical()).P1.x).toBe(952.3362783763864)
})

test('two cohorts keep patients of one id apart', async () => {
  const { importText, clinical } = await emptyWorkspace()
  await importText('id,age\n001,30\n', { cohort: 'north' })
  await importText('id,age\n001,70\n', { cohort: 'south' })
  expect([await clinical('north'), await clinical('south')]).toEqual([
    { '001': { age: 30 } },
    { '001': { age: 70 } },
  ])
  await expect(clinical()).rejects.toThrow('several cohorts (north, south)')
})

test('names and dates reach neither the workspace nor a message', async () => {
  const { invoke, importText, clinical, path, services } = await emptyWorkspace()
  const text =
    'id,Patient Name,DOB,surgery,death,last seen\nP1,CANARY^IDENTIFIER,1961-07-14,2011-04-03,2011-04-13,\nP2,CANARY^TWO,1950-01-02,2011-04-03,,2011-05-03\n'
  const result = await importText(text, {
    endpoints: [{ start: 'surgery', end: 'death', censoredTime: 'last seen' }],
  })
  expect(await clinical()).toEqual({
    P1: { overall: { days: 10, event: true } },
    P2: { overall: { days: 30, event: false } },
  })
  await invoke('workspace.close', {})
  const seen =
    readFileSync(join(path, 'workspace.sqlite'), 'latin1') +
    JSON.stringify([result, services.tasks.list()])
  expect(seen).not.toMatch(/CANARY|1961-|2011-/)
})

test('other spellings of a name or a hospital number are not stored, but a site is', async () => {
  const { importText, clinical } = await emptyWorkspace()
  const header = 'id,Pt name,Name of patient,Patient last name,Birth dt,Hospital ID'
  const table = (hospital) => [header, ...[1, 2, 3].map((n) => `P${n},A,B,C,18326,${hospital(n)}`)]
  await importText(table((n) => `H${n}`).join('\n'))
  expect((await clinical()).P1).toEqual({})
  await importText(table(() => 'North').join('\n'))
  expect((await clinical()).P1).toEqual({ 'Hospital ID': 'North' })
})

test('the ids behind pseudonyms reach neither a message nor a variable', async () => {
  const { importText, clinical, file, services } = await emptyWorkspace()
  const code = 'P-0123456789AB'
  await importText(`id,age\n${code},60\nS2,70`)
  const sheet = 'id,PACS,kps\n0412345,412345,80'
  expect(await refusal(importText(sheet))).toContain('[keyPath]')
  await importText(`${sheet}\nS2,,90`, { skip: ['PACS'] })
  await importText(sheet, { keyPath: file('key.csv', `id,pseudonym\n0412345,${code}`) })
  expect((await clinical())[code]).toEqual({ age: 60, kps: 80 })
  expect(JSON.stringify(services.tasks.list())).not.toMatch('412345')
})

test.each([
  ['OS,OS.time,vital_status', '1,300,Dead', '0,500,Alive', [{ unit: 'days' }]],
  ['PFS_days,event,OS_days,death', '90,1,300,1', '80,1,500,0', undefined],
])('overall survival is found among %s', async (header, first, second, endpoints) => {
  const { importText, clinical } = await emptyWorkspace()
  await importText(`id,${header}\nP1,${first}\nP2,${second}`, { endpoints })
  expect(Object.values(await clinical()).map(({ overall }) => overall)).toEqual([
    { days: 300, event: true },
    { days: 500, event: false },
  ])
})

test('an open choice keeps a recognised endpoint out, and stops one that was asked for', async () => {
  const { importText, clinical } = await emptyWorkspace()
  const text = 'id,OS,status,PFS (months),pfs_event\nP1,10,2,12,1\nP2,20,1,24,0\n'
  expect((await importText(text)).preview.notes.map(withSettings).join()).toContain(
    'The endpoint "overall" is not imported',
  )
  expect((await clinical()).P1).toEqual({
    OS: 10,
    status: 2,
    'progression-free': { days: 365.25, event: true },
  })
  expect(await refusal(importText(text, { endpoints: [{ unit: 'weeks' }] }))).toContain(
    '[eventValues]',
  )
  await importText(text, { endpoints: [{ unit: 'weeks', eventValues: ['2'] }] })
  expect((await clinical()).P2.overall).toEqual({ days: 140, event: false })
})

test('repeated ids keep what their rows agree on, unless the user chooses', async () => {
  const { importText, clinical } = await emptyWorkspace()
  const text = 'id,sex,age\nP1,F,50\nP1,F,52\n'
  expect((await importText(text)).preview.join.repeated).toEqual(['P1'])
  expect(await clinical()).toEqual({ P1: { sex: 'F', age: null } })
  await importText(text, { repeated: 'last' })
  expect((await clinical()).P1.age).toBe(52)
})

test('an edit has a history and outlasts another import', async () => {
  const { invoke, clinical, idOf, manifestPath: path } = await smallWorkspace()
  const patientId = await idOf('P2')
  await expect(
    invoke('cohorts.setValue', { patientId, variable: 'age', value: 'old' }),
  ).rejects.toThrow('holds numbers')
  await invoke('cohorts.setValue', {
    patientId,
    variable: 'Age',
    value: '49',
    reason: 'a typing slip',
  })
  await invoke('cohorts.setSurvival', { patientId, value: null })
  await invoke('tables.import', { path })
  expect((await clinical()).P2).toEqual({ age: 49, overall: null })
  await invoke('tables.import', { path, replaceEdits: true })
  expect((await clinical()).P2).toEqual({ age: 48, overall: { days: 900, event: false } })
  expect(
    (await invoke('cohorts.history', { patientId })).filter(({ name }) => name === 'age'),
  ).toMatchObject([
    { before: 49, after: 48, origin: 'import' },
    { before: 48, after: 49, origin: 'edit', reason: 'a typing slip' },
  ])
})

test("clearing one exam's value leaves the other exams theirs", async () => {
  const { invoke, importText, idOf } = await emptyWorkspace()
  await importText('id,exam\nP1,1\nP1,2\n')
  await importText('id,kps\nP1,80\n')
  const patientId = await idOf('P1')
  const exams = async () => (await invoke('cohorts.patient', { patientId })).exams
  await invoke('cohorts.setValue', {
    patientId,
    examId: (await exams())[1].id,
    variable: 'kps',
    value: null,
  })
  expect((await exams()).map(({ variables }) => variables.get('kps'))).toEqual([80, undefined])
})

test('an empty cell clears only what the same table gave', async () => {
  const { importText, clinical } = await emptyWorkspace()
  await importText('id,age,kps\nP1,50,80\nP2,60,70\n')
  await importText('id,age\nP1,\nP2,60\n', {}, 'other.csv')
  await importText('id,age,kps\nP1,50,\nP2,60,\n')
  expect(await clinical()).toEqual({ P1: { age: 50, kps: null }, P2: { age: 60, kps: null } })
})

test('subsets, and exclusion from the cohort or from one subset', async () => {
  const { invoke, importText, idOf } = await emptyWorkspace()
  await importText('id,age,grade\nP1,70,HGG\nP2,65,LGG\nP10,60,hgg\nP4,,HGG\nP5,30,HGG\n')
  const filter = [
    { field: 'age', is: '>=', values: [60] },
    { field: 'grade', is: '!=', values: ['lgg'] },
  ]
  await invoke('cohorts.createSubset', { name: 'older', filter })
  await invoke('cohorts.exclude', { patientIds: [await idOf('P1')], reason: 'motion' })
  await invoke('cohorts.exclude', {
    cohort: 'older',
    patientIds: [await idOf('P10')],
    reason: 'biopsy only',
  })
  const exclusions = async (cohort) =>
    (await invoke('cohorts.listing', { cohort })).rows.map(({ code, exclusion }) => [
      code,
      exclusion,
    ])
  expect(await exclusions('older')).toEqual([
    ['P1', 'motion'],
    ['P10', 'biopsy only'],
  ])
  expect((await exclusions('main')).at(-1)).toEqual(['P10', null])
  await expect(invoke('cohorts.removeSubset', { cohort: 'main' })).rejects.toThrow(
    'is not a subset',
  )
  await invoke('cohorts.removeSubset', { cohort: 'older' })
  expect(await invoke('cohorts.list', {})).toMatchObject([{ name: 'main', patients: 5 }])
})

test.each(['csv', 'xlsx'])('an export as %s imports as the same cohort', async (extension) => {
  const { invoke, importText, clinical, folder } = await emptyWorkspace()
  await importText(
    'id,__proto__,note,os_days,event,pfs_days,pfs_event\n007,0.1,=A1,10,1,5,1\n1e5,-2,<b>x</b>,20,0,,\n',
  )
  const path = join(folder, `out.${extension}`)
  await invoke('cohorts.export', { path })
  await expect(invoke('cohorts.export', { path })).rejects.toThrow('exists already')
  await invoke('tables.import', { path, cohort: 'copy' })
  expect(await clinical('copy')).toEqual(await clinical('main'))
})

test('a feature table joins the clinical one in an export', async () => {
  const { invoke, importText, folder } = await smallWorkspace()
  const text = 'ID,Image,diagnostics_Mean,mean,age\nP2,b.nii.gz,9,0.30000000000000004,7\n'
  expect((await importText(text, { kind: 'features' })).changes.featureRows).toBe(1)
  expect((await importText(text, { kind: 'features' })).changes.featureRows).toBe(0)
  await invoke('cohorts.export', { path: join(folder, 'out.csv') })
  expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toBe(
    'patient,age,survival_days,event,mean,table_age\nCANARY-1,61,300,1,,\nP2,48,900,0,0.30000000000000004,7\n',
  )
})

test('a key joins original ids to pseudonyms, and no message shows one', async () => {
  const { importText, file, clinical } = await emptyWorkspace()
  await importText('id,age\nG-1,50\nG-2,60\n')
  const keyPath = file('key.csv', 'id,pseudonym\nSECRET1,G-1\nSECRET2,G-2\n')
  const { preview } = await importText('id,kps\nSECRET1,80\nSECRET3,90\n', { keyPath }, 'kps.csv')
  expect(await clinical()).toEqual({ 'G-1': { age: 50, kps: 80 }, 'G-2': { age: 60, kps: null } })
  expect(preview.notes.map(withSettings).join()).not.toContain('SECRET')
})

test("a PACS export's dates and record numbers are not stored", async () => {
  const { importText, clinical } = await emptyWorkspace()
  await importText(
    'id,StudyDate,Accession,Patient MRN,Hospital #,energy\nP1,20110403,A771,5550001,81,20110499\nP2,19991231,A772,5550002,82,31415926\n',
  )
  expect(await clinical()).toEqual({ P1: { energy: 20110499 }, P2: { energy: 31415926 } })
})

test.each(['status', 'event'])('a lone "%s" beside two times is asked about', async (name) => {
  const { importText, clinical } = await emptyWorkspace()
  const text = `id,PFS_days,${name},OS_days\nP1,90,1,300\nP2,80,0,500`
  expect((await importText(text)).preview.notes.map(withSettings).join()).toMatch(
    /"overall" is not imported.*\[event]/,
  )
  expect((await clinical()).P1).not.toHaveProperty('overall')
  await importText(text, { endpoints: [{ event: name }] })
  expect((await clinical()).P1.overall).toEqual({ days: 300, event: true })
})

test.each([
  ['PFS_days,status,OS_days', '90,1:DECEASED,300', '80,0:LIVING,500'],
  ['PFS_days,event,survival_days', '90,1,300', '80,0,500'],
  ['PFS,status,OS_days', '1,1,300', '1,0,500'],
])('the status is plainly that of death in %s', async (header, first, second) => {
  const { importText, clinical } = await emptyWorkspace()
  await importText(`id,${header}\nP1,${first}\nP2,${second}`)
  expect((await clinical()).P2.overall).toEqual({ days: 500, event: false })
})

test('a minus is negative beside a plus, and otherwise missing', async () => {
  const { importText, clinical } = await emptyWorkspace()
  await importText('id,idh,sex\nP1,+,F\nP2,-,-\nP3,NA,M')
  expect(await clinical()).toMatchObject({ P2: { idh: '-', sex: null }, P3: { idh: null } })
})

test('a visit is matched whatever its case and spaces, unless the table tells two apart', async () => {
  const { importText } = await emptyWorkspace()
  await importText('id,visit,kps\nP1,visit1,90\nP1,Follow up,70\nP2,a,60')
  const again = await importText('id,visit,kps\nP1,Visit 1,80\nP1,followup,70')
  expect(again.changes).toMatchObject({ exams: 0, replacedValues: 1 })
  const apart = await importText('id,visit,kps\nP2,a,60\nP2,A,50')
  expect(apart.changes).toMatchObject({ exams: 1, replacedValues: 0 })
})

test('a visit that is added after an edit takes its own value, and can be corrected', async () => {
  const { invoke, importText, idOf } = await emptyWorkspace()
  await importText('patient,exam,age\nP1,preop,50\n')
  const patientId = await idOf('P1')
  await invoke('cohorts.addVariable', { name: 'kps', type: 'number' })
  await invoke('cohorts.setValue', { patientId, variable: 'kps', value: 90 })
  for (const later of [60, 70]) {
    await importText(`patient,exam,kps\nP1,preop,80\nP1,postop,${later}\n`, { yes: true })
    const { exams } = await invoke('cohorts.patient', { patientId })
    expect(exams.map(({ variables }) => variables.get('kps'))).toEqual([90, later])
  }
})

test('an edit of every exam records what each one held, and nothing that did not change', async () => {
  const { invoke, importText, idOf } = await emptyWorkspace()
  await importText('patient,exam,age,kps\nP1,preop,50,90\nP1,postop,50,\nP1,FU1,51,70\n')
  const patientId = await idOf('P1')
  for (let time = 0; time < 2; time++)
    await invoke('cohorts.setValue', { patientId, variable: 'kps', value: 70, everyExam: true })
  const history = await invoke('cohorts.history', { patientId })
  expect(history.map(({ before }) => before)).toEqual([null, 90])
})
