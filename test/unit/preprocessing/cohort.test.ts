import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { causeOf } from '../../../main/contract/messages'
import { preprocessingSettings } from '../../../main/contract/preprocessing'
import { sourceExam } from '../../../main/rules/source-exam'
import { crop } from '../../../main/engine/image/box'
import { writeVolume } from '../../../main/formats/image'
import { jobs } from '../../../main/jobs/table'
import { readPreparedScan } from '../../../main/jobs/studies/read-exam'
import { prepareExams } from '../../../main/services/preprocessing/prepare-exams'
import { openWorkspace } from '../../../main/store/open'
import { loadCohort } from '../../../main/store/queries/load-cohort'
import { listQuality } from '../../../main/store/queries/quality'
import { emptyWorkspace } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { head, mapVoxels, stripped, tumour } from './exams'

it('prepares a cohort on one Nyul scale, past a failed exam, and lists the worst scores first', async () => {
  const { invoke, folder, path, file } = await emptyWorkspace()
  const volumes = {
    a: stripped,
    b: mapVoxels(stripped, (value) => value ** 1.5),
    cut: mapVoxels(stripped, (value, [, , z]) => (z < 30 ? value : 0)),
    tumour,
  }
  for (const [name, volume] of Object.entries(volumes))
    await writeVolume(join(folder, `${name}.nrrd`), volume)
  const rows = ['A,a.nrrd,', 'NONE,,a.nrrd', 'B,b.nrrd,', 'CUT,cut.nrrd,'].map(
    (row) => `${row},tumour.nrrd\n`,
  )
  await invoke('cohorts.importManifest', {
    path: file('manifest.csv', `patient,flair,t1,mask\n${rows.join('')}`),
  })
  const { id: examId } = (await invoke('cohorts.patient', { patientId: 1 })).exams[0]
  const adjustment = { translationMm: [1, 2, 3], rotationDegrees: [0, 0, 4] }
  await invoke('preprocessing.adjust', { examId, sequence: 'flair', adjustment })
  await invoke('workspace.close', {})

  const workspace = await openWorkspace(path)
  const said = []
  const context = {
    session: { workerCount: 1 },
    workspace: () => workspace,
    signal: new AbortController().signal,
    progress: () => undefined,
    note: (message) => said.push(message),
    fail: (subject, message) => said.push(`${subject}: ${causeOf(message)}`),
    run: async (name, input) => (await jobs[name]())(input, () => undefined),
  }
  const { patients } = await loadCohort(workspace)
  const examOf = (code) =>
    patients
      .filter((patient) => patient.code === code)
      .map((patient) => sourceExam(patient, patient.exams[0]))[0]
  expect(examOf('A').scans[0].adjustment).toEqual(adjustment)
  const settings = preprocessingSettings.parse({ standardisation: 'nyul' })
  const needs = { sequences: ['flair'] }
  const { exams, scale } = await prepareExams(
    context,
    ['A', 'NONE', 'B', 'CUT'].map(examOf),
    settings,
    needs,
  )
  expect(exams.map(({ failure }) => failure?.subject)).toEqual([
    undefined,
    'NONE',
    undefined,
    undefined,
  ])
  expect(said).toContainEqual(
    expect.stringMatching(/^NONE: There is no flair scan \(the exam has: t1\)/),
  )
  expect(said).toContainEqual(expect.stringMatching(/^Check CUT flair: The scan covers/))

  const [a, b] = await Promise.all(
    [0, 2]
      .map((n) => exams[n].value.scans[0])
      .map((scan) => readPreparedScan(workspace.volumePath(scan.key), scan)),
  )
  const gaps = a.voxels
    .map((value, at) => Math.abs(value - b.voxels[at]))
    .filter((_, at) => tumour.voxels[at])
  expect(gaps.sort()[gaps.length >> 1]).toBeLessThan(2)

  const alone = await prepareExams(context, [examOf('B')], settings, needs, scale)
  expect(alone.exams[0].value.scans).toEqual(exams[2].value.scans)

  const scores = await listQuality(workspace.db, {})
  expect(scores[0].patient).toBe('CUT')
  expect(scores.map(({ concern }) => concern)).toEqual(
    scores.map(({ concern }) => concern).sort((x, y) => y - x),
  )
  await workspace.close()
})

describe('single files', () => {
  async function withFile(volume) {
    const folder = scratchFolder()
    const imagePath = join(folder, 'image.nii')
    await writeVolume(imagePath, volume)
    return { imagePath, outputPath: join(folder, 'out.nii'), ...testServices() }
  }

  it('never writes over an input', async () => {
    const { invoke, imagePath } = await withFile(head)
    const before = readFileSync(imagePath)
    await expect(invoke('preprocessing.n4', { imagePath, outputPath: imagePath })).rejects.toThrow(
      /also an input/,
    )
    expect(readFileSync(imagePath).equals(before)).toBe(true)
  })

  it.each([
    [
      'preprocessing.strip',
      crop(head, { start: [12, 15, 12], size: [20, 20, 20] }),
      /not a whole head/,
    ],
    ['preprocessing.strip', mapVoxels(head, () => 0), /is blank/],
    ['preprocessing.n4', mapVoxels(head, (value) => value - 150), /negative values/],
    ['preprocessing.n4', mapVoxels(head, () => 0), /positive values/],
  ])('%s refuses what it cannot work on (%#)', async (name, volume, message) => {
    const { invoke, imagePath, outputPath } = await withFile(volume)
    await expect(invoke(name, { imagePath, outputPath })).rejects.toThrow(message)
    expect(existsSync(outputPath)).toBe(false)
  })
})
