import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pack } from '../../../main/engine/editing/packing'
import { freeValue } from '../../../main/engine/image/cohort-labels'
import { readSegmentation, writeSegmentation } from '../../../main/formats/segmentation'
import { migrations } from '../../../main/store/migrations'
import { openWorkspace } from '../../../main/store/open'
import { labelsOfCohort } from '../../../main/store/queries/labels'
import { emptyWorkspace, smallGrid, smallWorkspace } from '../../support/cohort'
import { withSettings } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'

const labelled = (names) =>
  Object.entries(names).map(([value, name]) => ({ value: Number(value), name, layer: 0 }))
const namesOf = (labels) => Object.fromEntries(labels.map(({ value, name }) => [value, name]))

/** Ten voxels of the first label, twenty of the second, and so on. */
function drawing(names) {
  const labels = labelled(names)
  const layer = new Uint8Array(120)
  labels.forEach(({ value }, n) => layer.fill(value, 30 * n, 40 * n + 10))
  return { grid: smallGrid, layers: [layer], labels }
}

function edit(examId, names) {
  const { layers, labels } = drawing(names)
  const header = { kind: 'tumour', reader: '', sequence: null, labels } as const
  return { examId, header, packed: pack(smallGrid, layers) }
}

async function exported({ invoke }, code) {
  const path = scratchFolder()
  await invoke('cohorts.exportSegmentations', { path })
  const { labels, layers } = await readSegmentation(join(path, `${code}_baseline.seg.nrrd`))
  return labels.map(({ value, name }) => [value, name, layers[0].filter((v) => v === value).length])
}

test("a tumour drawn with other values keeps its meaning when the cohort's labels are named", async () => {
  const made = await smallWorkspace()
  const { exam } = await made.invoke('viewing.exam', { patient: 'P2' })
  await made.invoke(
    'viewing.saveVersion',
    edit(exam.id, { 1: 'oedema', 2: 'enhancing', 3: 'necrosis' }),
  )
  await made.invoke('cohorts.nameLabels', { naming: 'brats' })
  expect(await exported(made, 'P2')).toEqual([
    [2, 'oedema', 10],
    [4, 'enhancing', 20],
    [1, 'necrosis', 30],
  ])
  const { labels } = await made.invoke('cohorts.listing', {})
  expect(namesOf(labels)).toEqual({ 1: 'necrosis', 2: 'oedema', 4: 'enhancing' })
})

test('an export of masks names the exams whose unsaved edits it leaves out', async () => {
  const made = await smallWorkspace()
  const notes = () => made.services.tasks.list().at(-1)!.notes
  const { exam } = await made.invoke('viewing.exam', { patient: 'P2' })
  await made.invoke('viewing.saveVersion', edit(exam.id, { 1: 'oedema' }))
  await exported(made, 'P2')
  expect(notes()).toEqual([])
  await made.invoke('viewing.saveDraft', edit(exam.id, { 1: 'oedema', 2: 'enhancing' }))
  expect(await exported(made, 'P2')).toEqual([[1, 'oedema', 10]])
  expect(notes()).toEqual([expect.stringContaining('unsaved edits, which were not exported: P2.')])
})

test('names and colours reach drafts, earlier versions, later saves and later imports', async () => {
  const { invoke, images, importText } = await smallWorkspace()
  const examId = (await invoke('viewing.exam', { patient: 'P2' })).exam.id
  const unnamed = edit(examId, { 1: 'label 1', 2: 'label 2', 4: 'label 4' })
  await invoke('viewing.saveVersion', unnamed)
  await invoke('viewing.saveDraft', unnamed)
  await invoke('cohorts.nameLabels', { naming: 'brats' })
  await invoke('cohorts.nameLabels', { naming: { 2: 'edema' }, colours: { 2: '#123456' } })
  const { draft } = await invoke('viewing.exam', { examId })
  await invoke('viewing.saveVersion', unnamed)
  await images('c', 3)
  await importText('patient,flair,mask\nP3,c.nii.gz,c_seg.nii.gz\n')
  const versions = [
    ...(await invoke('viewing.exam', { examId })).versions,
    ...(await invoke('viewing.exam', { patient: 'P3' })).versions,
  ]
  expect(versions).toHaveLength(4)
  for (const { labels } of [draft!, ...versions.map(({ summary }) => summary)]) {
    expect(namesOf(labels)).toEqual({ 1: 'necrosis', 2: 'edema', 4: 'enhancing' })
    expect(labels[1].colour).toBe('#123456')
  }
})

test('files that number their regions differently share one list, which lends no name to a bare value', async () => {
  const made = await emptyWorkspace()
  await made.images('a', 1)
  await writeSegmentation(join(made.folder, 'a.seg.nrrd'), drawing({ 1: 'GTV', 2: 'cavity' }))
  await writeSegmentation(join(made.folder, 'b.seg.nrrd'), drawing({ 1: 'Cavity', 2: 'GTV' }))
  await made.importText('patient,flair,mask\nA,a.nii.gz,a.seg.nrrd\nB,a.nii.gz,b.seg.nrrd\n')
  expect(await exported(made, 'B')).toEqual([
    [2, 'cavity', 10],
    [1, 'GTV', 20],
  ])
  const choosing = (label) => ({ regions: [{ name: 'chosen', use: 'labels', labels: [label] }] })
  const problemsOf = async (label) =>
    (await made.invoke('studies.check', { study: choosing(label) })).problems
      .map(withSettings)
      .join()
  expect(await problemsOf(1)).toContain(
    'The value 1 does not stand for the same label in every mask',
  )
  expect(await problemsOf('GTV')).not.toContain('label')
  await made.importText('patient,flair,mask\nC,a.nii.gz,a_seg.nii.gz\n')
  expect((await exported(made, 'C')).map(([, name]) => name)).toEqual([
    'label 1',
    'label 2',
    'label 4',
  ])
  expect((await exported(made, 'A')).map(([, name]) => name)).toEqual(['GTV', 'cavity'])
})

test('a scheme is refused where it would turn one of its labels into another', async () => {
  const { invoke } = await smallWorkspace()
  await invoke('cohorts.nameLabels', { naming: { 1: 'oedema' } })
  await expect(invoke('cohorts.nameLabels', { naming: 'brats' })).rejects.toThrow(
    'Label 1 is named oedema',
  )
})

test('a new label takes the value that BraTS gives its name, or the next', () => {
  const list = labelled({ 1: 'tumour' })
  expect(['Enhancing', 'necrosis', 'cyst'].map((name) => freeValue(list, name))).toEqual([4, 2, 2])
})

test("an excluded patient's mask is not exported", async () => {
  const { invoke, idOf } = await smallWorkspace()
  await invoke('cohorts.exclude', { patientIds: [await idOf('CANARY-1')], reason: 'No consent' })
  const path = scratchFolder()
  await invoke('cohorts.exportSegmentations', { path })
  expect(readdirSync(path)).toEqual(['P2_baseline.seg.nrrd'])
})

test("a first-version workspace gets a list from its masks' labels, and keeps their origins", async () => {
  const path = scratchFolder()
  const old = await openWorkspace(path, { steps: migrations.slice(0, 1) })
  await old.execute("insert into cohorts (id, name) values (1, 'main')")
  await old.execute("insert into patients values (1, 1, 'P')")
  await old.execute("insert into exams values (1, 1, 'baseline', 0)")
  const masks = [{ 1: 'GTV', 2: 'label 2' }, { 1: 'GTV' }, { 1: 'cavity', 2: 'rim' }]
  for (const [reader, names] of masks.entries()) {
    await old.execute(
      `insert into segmentations (examId, kind, reader, version, volumeKey, summary, origin)
        values (1, 'tumour', ?, 1, 'key', ?, 'edit')`,
      [String(reader), JSON.stringify({ labels: labelled(names) })],
    )
  }
  await old.close()
  const { db, execute, close } = await openWorkspace(path)
  expect(namesOf(await labelsOfCohort(db, 1))).toEqual({ 1: 'GTV', 2: 'label 2', 3: 'cavity' })
  expect(await execute('select distinct origin from segmentations')).toEqual([{ origin: 'edit' }])
  await close()
})
