import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readSegmentation } from '../../../main/formats/segmentation'
import { emptyWorkspace, smallGrid, smallWorkspace } from '../../support/cohort'
import { withSettings } from '../../support/messages'

const nothingChanged = ({ changes }) => Object.values(changes).every((count) => count === 0)

test('a manifest gives scans, masks, variables and survival, and a second import changes nothing', async () => {
  const { invoke, clinical, idOf, manifestPath } = await smallWorkspace()
  expect(await clinical()).toEqual({
    'CANARY-1': { age: 61, overall: { days: 300, event: true } },
    P2: { age: 48, overall: { days: 900, event: false } },
  })
  const [exam] = (await invoke('cohorts.patient', { patientId: await idOf('P2') })).exams
  expect(exam.scans).toMatchObject([{ sequence: 'flair', summary: { grid: { size: [6, 5, 4] } } }])
  expect(
    exam.segmentations[0].summary.labels.map(({ value, voxelCount }) => [value, voxelCount]),
  ).toEqual([
    [1, 10],
    [2, 10],
    [4, 5],
  ])
  expect(nothingChanged(await invoke('cohorts.importManifest', { path: manifestPath }))).toBe(true)
})

test('an awkward manifest is the same as the clean one', async () => {
  const { importText } = await smallWorkspace()
  const text =
    'My cohort;;;;;\n\nPatient ID;FLAIR;Mask;AGE;Survival (days);Event\r\nP2;.\\b.nii.gz;b_seg.nii.gz;48,0;900;no\r\n'
  expect(nothingChanged(await importText(text))).toBe(true)
})

test('a file that changed is read again', async () => {
  const { invoke, images, manifestPath } = await smallWorkspace()
  await images('b', 3)
  const { changes } = await invoke('cohorts.importManifest', { path: manifestPath, yes: true })
  expect(changes).toMatchObject({ scans: 0, replacedScans: 1, segmentations: 1 })
})

test('what an emptied cell leaves in the cohort is named', async () => {
  const { services, invoke, importText, manifestPath } = await smallWorkspace()
  const notes = () => services.tasks.list().at(-1).notes.map(withSettings).join('\n')
  await invoke('cohorts.importManifest', { path: manifestPath })
  expect(notes()).not.toMatch(/kept from before/)
  await importText(
    'patient,flair,mask,age,survival_days,event\nCANARY-1,a.nii.gz,,61,,\nP2,,b_seg.nii.gz,,900,0\n',
  )
  expect(notes()).toContain('mask of CANARY-1, overall of CANARY-1, flair of P2, age of P2.')
})

test('exams, readers, further masks and a brain mask', async () => {
  const { invoke, images, importText, idOf } = await emptyWorkspace()
  for (const [seed, name] of ['a', 'b', 'c'].entries()) await images(name, seed)
  const text = `patient,exam,reader,T1c,mask,mask_auto,brain_mask,age
P1,visit 10,,c.nii.gz,,,,52
P1,visit 2,AB,a.nii.gz,a_seg.nii.gz,c_seg.nii.gz,b_seg.nii.gz,50
P1,visit 2,CD,a.nii.gz,b_seg.nii.gz,,,50`
  await importText(text)
  const { exams, variables } = await invoke('cohorts.patient', { patientId: await idOf('P1') })
  expect(
    exams.map((exam) => [exam.name, exam.scans[0].sequence, exam.variables.get('age')]),
  ).toEqual([
    ['visit 2', 't1ce', 50],
    ['visit 10', 't1ce', 52],
  ])
  expect(exams[0].segmentations.map(({ reader }) => reader)).toEqual(['AB', 'CD', 'auto'])
  expect([exams[0].brainMask.kind, variables.get('age')]).toEqual(['brain', 50])
  expect(nothingChanged(await importText(text))).toBe(true)
})

async function withVisits() {
  const made = await emptyWorkspace()
  for (const [seed, name] of ['a', 'b', 'c'].entries()) await made.images(name, seed)
  const examsOf = async (code) =>
    (await made.invoke('cohorts.patient', { patientId: await made.idOf(code) })).exams
  const visits = async (code) =>
    (await examsOf(code)).map(({ name, scans }) => `${name}: ${scans.length}`)
  const list = (...rows) => made.importText(['patient,exam,flair', ...rows].join('\n'))
  return { ...made, examsOf, visits, list }
}

test('a visit keeps its place when it is unreadable, has no images or is imported later', async () => {
  const { list, visits } = await withVisits()
  const later = ['P1,postop,b.nii.gz', 'P2,postop,b.nii.gz', 'P3,postop,b.nii.gz']
  await list('P1,preop,gone.nii.gz', 'P2,preop,', ...later, 'P4,visit 2,b.nii.gz')
  for (const code of ['P1', 'P2']) expect(await visits(code)).toEqual(['preop: 0', 'postop: 1'])
  await list('P1,preop,a.nii.gz', 'P3,preop,a.nii.gz', ...later, 'P4,visit 1,a.nii.gz')
  for (const code of ['P1', 'P3']) expect(await visits(code)).toEqual(['preop: 1', 'postop: 1'])
  expect(await visits('P4')).toEqual(['visit 1: 1', 'visit 2: 1'])
})

test('a dated follow-up is not taken for day 0', async () => {
  const { list, visits, importText } = await withVisits()
  const [first, second] = ['P1,2020-01-01,a.nii.gz', 'P1,2020-01-31,b.nii.gz']
  await list(first)
  await expect(list(second)).rejects.toThrow(/would replace scans/)
  await list(first, second)
  await expect(importText('patient,visit,kps\nP1,2020-01-31,70')).rejects.toThrow(/lacks a visit/)
  expect(nothingChanged(await list(second, first))).toBe(true)
  expect(await visits('P1')).toEqual(['day 0: 1', 'day 30: 1'])
})

test.each(['ses-', ''])('an exam named like %s20200215 is stored by its day', async (prefix) => {
  const { list, visits } = await withVisits()
  const later = `P1,${prefix}20200316,b.nii.gz`
  await expect(list('P1,preop,a.nii.gz', later)).rejects.toThrow(/cannot be named by its day/)
  await list(later, `P1,${prefix}20200215,a.nii.gz`)
  expect(await visits('P1')).toEqual(['day 0: 1', 'day 30: 1'])
})

test("the main reader is the table's first, whatever the order of a patient's rows", async () => {
  const { importText, examsOf } = await withVisits()
  const row = ([patient, reader, mask]) => `${patient},${reader},a.nii.gz,${mask}_seg.nii.gz`
  await importText(
    ['patient,reader,flair,mask', ...['1Xa', '1Yb', '2Yb', '2Xa'].map(row)].join('\n'),
  )
  expect((await examsOf('2'))[0].segmentations.map(({ reader }) => reader)).toEqual(['X', 'Y'])
})

test('two scans for one patient need an exam column', async () => {
  const { importText } = await smallWorkspace()
  await expect(importText('patient,t2\nP3,a.nii.gz\nP3,b.nii.gz\n')).rejects.toThrow(
    'rows 2 and 3 give patient P3 two',
  )
})

test('a bad case is listed with its cause and leaves nothing behind', async () => {
  const { images, importText, clinical, path } = await emptyWorkspace()
  await images('a', 1)
  await images('b', 2)
  const { failures } = await importText(
    'patient,flair,mask\nP1,a.nii.gz,a_seg.nii.gz\nP2,b.nii.gz,gone.nii.gz\n',
  )
  expect(failures).toEqual([{ subject: 'P2', message: expect.stringContaining('gone.nii.gz') }])
  expect(Object.keys(await clinical())).toEqual(['P1'])
  expect(readdirSync(join(path, 'volumes'))).toHaveLength(2)
})

test('a cancelled import leaves the workspace as it was', async () => {
  const { services, invoke, images, importText, path } = await emptyWorkspace()
  await images('a', 1)
  services.tasks.subscribe(
    ({ id, done, total }) => total > 0 && done === total && services.tasks.cancel(id),
  )
  await expect(importText('patient,flair,mask\nP1,a.nii.gz,a_seg.nii.gz\n')).rejects.toThrow(
    'Cancelled',
  )
  expect(await invoke('cohorts.list', {})).toEqual([])
  expect(readdirSync(join(path, 'volumes'))).toEqual([])
})

test('label names outlast another import, and reach an export', async () => {
  const { invoke, folder, manifestPath } = await smallWorkspace()
  await expect(invoke('cohorts.nameLabels', { naming: 'brats-2023' })).rejects.toThrow(
    'CANARY-1: The labels are 1, 2, 4',
  )
  expect(await invoke('cohorts.nameLabels', { naming: 'brats' })).toBe(2)
  await invoke('cohorts.importManifest', { path: manifestPath })
  const path = join(folder, 'masks')
  expect(await invoke('cohorts.exportSegmentations', { path })).toEqual({ files: 2, failures: [] })
  const { labels, layers, grid } = await readSegmentation(join(path, 'P2_baseline.seg.nrrd'))
  expect(labels.map(({ name }) => name)).toEqual(['necrosis', 'oedema', 'enhancing'])
  expect([layers[0].indexOf(1), grid.originMm]).toEqual([2, smallGrid.originMm])
  await expect(invoke('cohorts.exportSegmentations', { path })).rejects.toThrow('exists already')
})

test('an id that looks like a path stays inside the export folder', async () => {
  const { invoke, folder, importText } = await smallWorkspace()
  await importText('patient,flair,mask\n../x:1,a.nii.gz,a_seg.nii.gz\n', { cohort: 'other' })
  await invoke('cohorts.exportSegmentations', {
    cohort: 'other',
    path: join(folder, 'masks'),
    format: 'nii.gz',
  })
  expect(readdirSync(join(folder, 'masks'))).toEqual(['%2E.%2Fx%3A1_baseline.nii.gz'])
})

test('preop comes before postop, in one manifest or in two', async () => {
  const { list, visits } = await withVisits()
  await list('P1,postop,b.nii.gz', 'P1,preop,a.nii.gz', 'P2,Post-op,c.nii.gz')
  await list('P2,pre-operative,a.nii.gz')
  expect(await visits('P1')).toEqual(['preop: 1', 'postop: 1'])
  expect(await visits('P2')).toEqual(['pre-operative: 1', 'Post-op: 1'])
})
