import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pack, unpack } from '../../../main/engine/editing/packing'
import { along, distance } from '../../../main/engine/editing/vectors'
import { sameGrid } from '../../../main/engine/image/geometry'
import { resample } from '../../../main/engine/image/resample'
import { interiorOffset } from '../../../main/engine/registration/interior'
import { movePoint } from '../../../main/engine/registration/transform'
import { readVolume } from '../../../main/formats/image'
import { maskOf } from '../../support/ball-head'
import { emptyWorkspace } from '../../support/cohort'
import { refusal, withSettings } from '../../support/messages'
import { ringGrid, writeRingHead } from '../../support/ring-heads'
import { csvOf } from '../../support/synthetic-scans'

async function withHeads(count: number) {
  const made = await emptyWorkspace()
  const rows = []
  for (let n = 0; n < count; n++) rows.push(await writeRingHead(made.folder, n))
  const lastTask = () => made.services.tasks.list().at(-1)!
  return { ...made, rows, lastTask }
}

test("a manifest's masks lie on the post-contrast T1's grid, and one bad exam stops no other", async () => {
  const { invoke, folder, file, rows, lastTask } = await withHeads(1)
  const moved = await writeRingHead(folder, 1, { flairShiftMm: [4, -3, 3] })
  const path = file(
    'manifest.csv',
    csvOf([
      { ...rows[0], patient: 'A 1', exam: 'pre' },
      { ...rows[0], patient: 'A 1', exam: 'post', t1ce: '' },
      { ...moved, exam: 'pre' },
      { ...rows[0], patient: 'lost', exam: 'pre', flair: join(folder, 'absent.nii') },
    ]),
  )
  const outPath = join(folder, 'masks')
  await invoke('segmenting.manifest', { path, outPath })
  const { notes, failures } = lastTask()
  expect(failures).toMatchObject([{ subject: 'lost' }])
  expect(notes).toContainEqual(expect.stringMatching(/^A 1 post: There is no t1ce scan/))
  expect(notes).toContainEqual(expect.stringMatching(/^P1: flair was registered to t1ce/))
  expect(readdirSync(outPath).sort()).toEqual(['A 1_post.nii.gz', 'A 1_pre.nii.gz', 'P1.nii.gz'])
  const { grid, voxels } = await readVolume(join(outPath, 'P1.nii.gz'))
  expect(sameGrid(grid, ringGrid)).toBe(true)
  expect([...new Set(voxels)].sort()).toEqual([0, 1, 2, 4])
  const { summary } = await invoke('masks.compareManifest', { path, folderPath: outPath })
  expect(summary[0]).toMatchObject({ region: 'whole', exams: 3 })
  expect(summary[0].worstDice).toBeGreaterThan(0.85)
})

test('a manifest is refused at once where no exam has the sequences, or a mask would replace a source', async () => {
  const { invoke, folder, file, rows, images } = await withHeads(1)
  const segment = (text: string) =>
    refusal(invoke('segmenting.manifest', { path: file('manifest.csv', text), outPath: folder }))
  expect(await segment(`patient,t2\nP,${rows[0].flair}\n`)).toBe(
    'The segmenter glioma needs t1ce or flair, and the exam has t2. [sequenceNames]',
  )
  await images('a', 1)
  expect(await segment('patient,flair\na,a.nii.gz\n')).toContain('a.nii.gz would be written over')
})

test('a scan that was shifted under a shared brain mask is found out by its interior', async () => {
  const { rows } = await withHeads(1)
  const [t1ce, flair] = [await readVolume(rows[0].t1ce), await readVolume(rows[0].flair)]
  expect(interiorOffset(t1ce, flair)).toBeNull()
  const grid = { ...ringGrid, originMm: along(ringGrid.originMm, [0, 6, 0]) }
  const shifted = resample({ ...flair, grid }, ringGrid, 'linear', 0).voxels
  const masked = {
    grid: ringGrid,
    voxels: shifted.map((v, at) => (t1ce.voxels[at] ? v || 100 : 0)),
  }
  expect(distance(movePoint(interiorOffset(t1ce, masked)!, [0, 0, 0]), [0, 6, 0])).toBeLessThan(1.5)
})

test("a cohort's masks are automatic until accepted or edited, and are never made twice", async () => {
  const { invoke, importText, rows, lastTask } = await withHeads(3)
  await importText(csvOf(rows.map((row, n) => ({ ...row, mask: n === 2 ? row.mask : '' }))))
  const view = (patient: string) => invoke('viewing.exam', { patient })
  const [first, second, third] = await Promise.all(['P0', 'P1', 'P2'].map(view))
  await invoke('viewing.judge', { examId: third.exam.id, verdict: 'accepted' })
  await invoke('segmenting.cohort', {})
  const review = await invoke('viewing.review', {})
  expect(review.map(({ maskStatus, verdict }) => [maskStatus, verdict])).toEqual([
    ['automatic', null],
    ['automatic', null],
    ['manual', 'accepted'],
  ])
  expect(review[0].predictedDice).toBeLessThanOrEqual(review[1].predictedDice!)
  expect((await invoke('masks.compareReaders', {})).summary[0].meanDice).toBeGreaterThan(0.85)

  // A stroke of "not tumour" through the lesion takes more than its own voxels, in other slices too.
  const [{ key, sequence, summary }] = (await view('P1')).exam.segmentations
  const packed = await invoke('viewing.labels', { key })
  const stroke = maskOf(
    ringGrid,
    ([x, y, z]) => Math.abs(x + 30) < 2 && Math.abs(y + 5) < 7 && z === 5,
  )
  const voxels = Uint32Array.from([...stroke.voxels.keys()].filter((at) => stroke.voxels[at]))
  const { labels, grid } = summary
  const request = { examId: second.exam.id, sequence, grid, packed, labels }
  const corrected = await invoke('segmenting.scribble', {
    ...request,
    strokes: [{ label: 0, voxels }],
  })
  const [[before], [after]] = [unpack(packed), unpack(corrected)]
  const sliceOf = (at: number) => Math.floor(at / (48 * 54))
  expect(voxels.every((at) => before[at] !== 0 && after[at] === 0)).toBe(true)
  expect(
    before.some((value, at) => value !== after[at] && sliceOf(at) !== sliceOf(voxels[0])),
  ).toBe(true)

  const header = {
    kind: 'tumour',
    reader: 'glioma',
    sequence,
    labels,
    segmenter: 'glioma',
  } as const
  const save = (layer) =>
    invoke('viewing.saveVersion', { examId: second.exam.id, header, packed: pack(grid, [layer]) })
  expect(await save(before)).toMatchObject({ isNew: false, origin: 'automatic' })
  await save(after)
  await invoke('viewing.judge', { examId: first.exam.id, verdict: 'accepted' })
  await invoke('segmenting.cohort', {})
  expect(lastTask().notes).toContainEqual(expect.stringMatching(/accepted or edited them: 2/))
  const versions = await Promise.all(['P0', 'P1', 'P2'].map(view))
  expect(versions.map(({ versions }) => versions.map(({ origin }) => origin))).toEqual([
    ['automatic'],
    ['automatic', 'edit'],
    ['import', 'automatic'],
  ])
  const notesOf = async (study) =>
    (await invoke('studies.check', { study: { labels: 'brats', ...study } })).notes
  expect(await notesOf({})).toContain(
    'Of 3 masks, 2 came from the segmenter glioma and are model-labelled: 0 automatic and not reviewed, 1 accepted by a person as they were, and 1 edited. The other 1 were supplied or drawn.',
  )
  expect(await notesOf({ reader: 'glioma' })).toContainEqual(
    expect.stringMatching(/^Of 3 masks, 3 came .* 1 automatic and not reviewed/),
  )

  await invoke('cohorts.nameLabels', { naming: { 1: 'NCR', 2: 'ED', 4: 'ET' } })
  const listed = (await invoke('cohorts.listing', {})).labels
  expect(listed.map(({ name, count }) => `${name} ${count}`)).toEqual(['NCR 4', 'ED 4', 'ET 4'])
})

test('a study does not choose labels from automatic masks and from unnamed ones alike', async () => {
  const { invoke, importText, rows } = await withHeads(2)
  await importText(csvOf(rows.map((row, n) => ({ ...row, mask: n === 0 ? row.mask : '' }))))
  const study = {
    segmenter: 'glioma',
    regions: [{ name: 'oedema', use: 'labels', labels: ['oedema'] }],
  }
  const problemsOf = async (labels) =>
    (await invoke('studies.check', { study: { ...study, labels } })).problems
      .map(withSettings)
      .join()
  expect(await problemsOf(undefined)).toContain('not labelled as the others are')
  expect(await problemsOf('brats')).not.toContain('label')
})

test('a cluster job segments a cohort with no database, and gathering saves its masks', async () => {
  const { invoke, importText, rows, folder, path: workspacePath } = await withHeads(2)
  await importText(csvOf(rows.map((row, n) => ({ ...row, mask: n === 0 ? row.mask : '' }))))
  const path = join(folder, 'job')
  expect(await invoke('cluster.planSegmenting', { path, missing: true })).toMatchObject({
    exams: 1,
    tasks: 1,
  })
  await expect(invoke('cluster.gatherMasks', { path })).rejects.toThrow('have not finished: 0')
  await invoke('cluster.task', { path, workspacePath, stage: 'segment', task: 0 })
  const volumes = readdirSync(join(workspacePath, 'volumes'))
  await invoke('cluster.gatherMasks', { path })
  const [{ key, origin }] = (await invoke('viewing.exam', { patient: 'P1' })).versions
  expect(origin).toBe('automatic')
  expect(volumes).toContain(`${key}.nrrd`)
})
