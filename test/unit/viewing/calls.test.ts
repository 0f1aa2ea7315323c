import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { centreOfMassMm } from '../../../main/engine/brain/centre'
import { adjustedGrid } from '../../../main/engine/editing/adjust'
import { pack, unpack } from '../../../main/engine/editing/packing'
import { along, distance } from '../../../main/engine/editing/vectors'
import { voxelCount } from '../../../main/engine/image/volume'
import { thresholdMask } from '../../../main/engine/intensity/levels'
import { centredGrid, lesionMm, maskOf, writeBallHeads } from '../../support/ball-head'
import { smallWorkspace } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

const grid = centredGrid([46, 52, 38], [3, 3, 3])
const labels = [
  { value: 1, name: 'core', layer: 0 },
  { value: 2, name: 'unused', layer: 0 },
]
const header = { kind: 'tumour', reader: '', sequence: 't1', labels } as const
const ball = (radiusMm: number) =>
  maskOf(grid, (point) => distance(point, lesionMm) < radiusMm).voxels

async function cohort() {
  const folder = scratchFolder()
  const { invoke } = testServices()
  const path = join(folder, 'workspace')
  await invoke('workspace.create', { path })
  const patients = [
    { code: 'A', grid },
    { code: 'B', grid, labelled: false },
  ]
  await invoke('cohorts.importManifest', { path: await writeBallHeads(folder, patients) })
  const { exam } = await invoke('viewing.exam', { patient: 'A' })
  const volume = async (key: string) => {
    const packed = await invoke('viewing.voxels', { key })
    return { grid: packed.grid, voxels: unpack(packed)[0] }
  }
  return { invoke, path, examId: exam.id, volume }
}

it('keeps the newest draft through a restart, and then makes it a version beside the old', async () => {
  const { invoke, path, examId } = await cohort()
  const files = () => readdirSync(join(path, 'volumes')).length
  const before = files()
  const edit = (radiusMm: number) => ({ examId, header, packed: pack(grid, [ball(radiusMm)]) })
  await invoke('viewing.saveDraft', edit(5))
  await invoke('viewing.saveDraft', edit(8))
  await invoke('workspace.close', {})
  await invoke('workspace.open', { path })
  const drafted = await invoke('viewing.exam', { examId })
  expect(drafted.versions).toHaveLength(1)
  expect(unpack(await invoke('viewing.labels', { key: drafted.draft!.key }))).toEqual([ball(8)])

  await invoke('viewing.saveVersion', edit(8))
  const { draft, versions, exam } = await invoke('viewing.exam', { examId })
  expect(draft).toBeNull()
  expect(versions.map(({ version, origin }) => [version, origin])).toEqual([
    [1, 'import'],
    [2, 'edit'],
  ])
  expect(exam.segmentations[0].summary.labels.map(({ name }) => name)).toEqual(['core', 'unused'])
  expect(unpack(await invoke('viewing.labels', { key: exam.segmentations[0].key }))).toEqual([
    ball(8),
  ])
  expect(files()).toBe(before + 1)
})

it('numbers each reader apart, keeps overlapping layers, and refuses an empty mask', async () => {
  const { invoke, examId } = await cohort()
  const layers = [ball(8), ball(5).map((inside) => 2 * inside)]
  const layered = labels.map((label, layer) => ({ ...label, layer }))
  const save = (reader: string, drawn = layers) =>
    invoke('viewing.saveVersion', {
      examId,
      header: { ...header, reader, labels: layered },
      packed: pack(grid, drawn),
    })
  expect(await save('AB', [ball(9), layers[1]])).toMatchObject({ reader: 'AB', version: 1 })
  const second = await save(' ab')
  expect(second).toMatchObject({ reader: 'AB', version: 2 })
  expect(unpack(await invoke('viewing.labels', { key: second.key }))).toEqual(layers)
  const { exam } = await invoke('viewing.exam', { examId })
  expect(exam.segmentations.map(({ reader }) => reader)).toEqual(['', 'AB'])
  await expect(
    save(
      'AB',
      layers.map(() => new Uint8Array(voxelCount(grid))),
    ),
  ).rejects.toThrow('empty')
})

it('lists the worst first, and asks again about an exam that changed after its verdict', async () => {
  const { invoke, examId } = await cohort()
  const rows = () => invoke('viewing.review', {})
  await invoke('viewing.checkQuality', {})
  await invoke('viewing.judge', { examId, verdict: 'excluded', note: 'Moved' })
  expect(await rows()).toMatchObject([
    { subject: 'B' },
    { subject: 'A', verdict: 'excluded', exclusion: 'Moved' },
  ])
  const { patient } = await invoke('viewing.exam', { examId })
  for (const verdict of ['accepted', 'mend'] as const)
    await expect(invoke('viewing.judge', { examId, verdict })).rejects.toThrow('excluded (Moved)')
  await invoke('cohorts.exclude', { patientIds: [patient.id], reason: null })
  await invoke('viewing.judge', { examId, verdict: 'accepted' })
  expect((await rows())[1]).toMatchObject({ verdict: 'accepted', exclusion: null })
  await invoke('viewing.saveVersion', { examId, header, packed: pack(grid, [ball(8)]) })
  expect((await rows())[1]).toMatchObject({ verdict: null, changed: true })
})

it('asks before accepting an exam with no mask or with unsaved edits, and takes a verdict back', async () => {
  const { invoke, examId } = await cohort()
  const verdicts = async () => (await invoke('viewing.review', {})).map(({ verdict }) => verdict)
  const [bare] = await invoke('viewing.review', {})
  const accept = (id: number, confirmed = false) =>
    invoke('viewing.judge', { examId: id, verdict: 'accepted', confirmed })
  await invoke('viewing.saveDraft', { examId, header, packed: pack(grid, [ball(8)]) })
  await expect(accept(bare.examId)).rejects.toThrow('no tumour mask')
  await expect(accept(examId)).rejects.toThrow('unsaved edits')
  expect(await verdicts()).toEqual([null, null])
  await accept(examId, true)
  expect(await verdicts()).toEqual([null, 'accepted'])
  await invoke('viewing.judge', { examId, verdict: null })
  expect(await verdicts()).toEqual([null, null])
})

it('previews a corrected registration just where a study then puts the scan', async () => {
  const { invoke, examId, volume } = await cohort()
  const adjustment = { translationMm: [6, 0, -3], rotationDegrees: [0, 0, 10] } as const
  await invoke('preprocessing.adjust', { examId, sequence: 't2', adjustment } as never)
  const prepared = async (unadjusted: boolean) => {
    const { scans } = await invoke('viewing.prepare', {
      examId,
      sequences: ['t1', 't2'],
      unadjusted,
    })
    return thresholdMask(await volume(scans[1].key), 400)
  }
  const plain = await prepared(true)
  const previewMm = centreOfMassMm({ ...plain, grid: adjustedGrid(plain.grid, grid, adjustment) })!
  expect(distance(previewMm, centreOfMassMm(await prepared(false))!)).toBeLessThan(0.5)
  const { exam } = await invoke('viewing.exam', { examId })
  const placed = await invoke('viewing.place', { examId, sequence: 't2', reference: 't1' })
  const asStored = thresholdMask(await volume(exam.scans[1].key), 400)
  expect(distance(previewMm, centreOfMassMm({ ...asStored, grid: placed })!)).toBeLessThan(0.01)
  // (28, -20) turned by 10° is (31.05, -14.83).
  expect(distance(previewMm, [37.05, -14.83, 9])).toBeLessThan(0.5)
})

it('scores an alignment as it was corrected, and flags a stray piece of a mask', async () => {
  const { invoke, examId } = await cohort()
  const adjustment = { translationMm: [12, 0, 0] }
  await invoke('preprocessing.adjust', { examId, sequence: 't2', adjustment } as never)
  const stray = maskOf(grid, (at) => distance(at, lesionMm) < 9 || distance(at, [-30, 20, 0]) < 3)
  await invoke('viewing.saveVersion', { examId, header, packed: pack(grid, [stray.voxels]) })
  await invoke('viewing.checkQuality', {})
  const flagged = (await invoke('viewing.review', {}))[1].findings.filter(
    ({ concern }) => concern >= 1,
  )
  expect(flagged.map(({ sequence, summary }) => `${sequence} ${summary}`.trim())).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^t2 The fit is probably wrong/),
      expect.stringMatching(/^One small piece lies/),
    ]),
  )
})

it('mirrors a lesion with the shift that was kept, and maps features within it', async () => {
  const { invoke, examId, volume } = await cohort()
  const shifted = { ...header, mirrorShiftMm: [0, 9, 0] } as const
  await invoke('viewing.saveVersion', { examId, header: shifted, packed: pack(grid, [ball(9)]) })
  const exam = { examId, sequences: ['t1'] }
  const regions = [
    { name: 'tumour', use: 'labels' },
    { name: 'normal', use: 'mirror', of: 'tumour' },
  ]
  const { items } = await invoke('viewing.regions', { ...exam, regions })
  const normalMm = centreOfMassMm(thresholdMask(await volume(items[1].key), 0))!
  expect(distance(normalMm, along(lesionMm, [-56, 9, 0]))).toBeLessThan(4)

  const features = { families: [{ use: 'statistics', features: ['mean'] }] }
  const [mean] = (await invoke('viewing.maps', { ...exam, features })).items
  const values = [...(await volume(mean.key)).voxels].filter(Number.isFinite)
  expect(values).toHaveLength(items[0].volumeMm3! / 27)
  expect(values.every((value) => Math.abs(value - 300) <= 8)).toBe(true)
})

it('accepts an exam in its own cohort, where a workspace has several and none is named', async () => {
  const { invoke, manifestPath } = await smallWorkspace()
  const [{ examId }] = await invoke('viewing.review', {})
  await invoke('cohorts.importManifest', { path: manifestPath, cohort: 'other' })
  await invoke('viewing.judge', { examId, verdict: 'accepted' })
  expect(await invoke('viewing.exam', { examId })).toMatchObject({ accepted: true })
})

it('flags a mask that is too small or too large for a tumour', async () => {
  const { invoke, examId } = await cohort()
  const findingsWith = async (radiusMm: number) => {
    await invoke('viewing.saveVersion', { examId, header, packed: pack(grid, [ball(radiusMm)]) })
    const rows = await invoke('viewing.review', {})
    return rows.find((row) => row.examId === examId)!.findings.map(({ summary }) => summary)
  }
  expect(await findingsWith(2)).toEqual([expect.stringContaining('very small')])
  expect(await findingsWith(12)).toEqual([])
  expect(await findingsWith(50)).toEqual([expect.stringContaining('very large')])
})
