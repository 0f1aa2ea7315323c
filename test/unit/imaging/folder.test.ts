import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { FolderPreview } from '../../../main/contract/folder'
import { type Grid, identityDirection } from '../../../main/engine/image/volume'
import { readHeader } from '../../../main/formats/dicom/dataset'
import { encodeNifti } from '../../../main/formats/image/write-nifti'
import { listChanges } from '../../../main/rules/import-changes'
import { withSettings } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { type Attributes, slice, writeDicom, writeSlices } from './dicom-files'

const grid: Grid = {
  size: [3, 2, 2],
  spacingMm: [1, 1, 1],
  originMm: [0, 0, 0],
  direction: identityDirection,
}

function niftiTree(...names: string[]) {
  const root = join(scratchFolder(), 'study')
  names.forEach((name, index) => {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    const voxels = Uint8Array.from({ length: 12 }, (_, i) =>
      /seg/.test(name) ? [1, 2, 4][i % 3] : index + i,
    )
    writeFileSync(
      join(root, `${name}.nii`),
      encodeNifti({ grid, frames: [voxels], secondsPerFrame: null }),
    )
  })
  return root
}

let seriesCount = 0

function addSeries(folder: string, SeriesDescription: string, more: Attributes = {}) {
  const n = ++seriesCount
  return writeSlices(
    folder,
    [0, 1, 2].map((z) =>
      slice(z, n, {
        SeriesDescription,
        SeriesInstanceUID: `2.25.${n}`,
        SeriesNumber: n,
        ContrastBolusAgent: 'none',
        ...more,
      }),
    ),
  )
}

const summary = ({ rows }: FolderPreview) =>
  rows.map(({ patient, exam, cells }) =>
    [
      patient,
      exam,
      ...cells
        .filter(({ state }) => state !== 'gap')
        .map(({ sequence, state }) => (state === 'ready' ? sequence : `${sequence}:${state}`)),
    ].join(' '),
  )

async function openWorkspace() {
  const services = testServices()
  const path = scratchFolder()
  await services.invoke('workspace.create', { path })
  const volumes = () =>
    existsSync(join(path, 'volumes')) ? readdirSync(join(path, 'volumes')) : []
  const exams = async () =>
    (await services.invoke('cohorts.listing', {})).rows.flatMap(({ code, exams }) =>
      exams.map(({ name, sequences }) => [code, name, ...[...sequences].sort()].join(' ')),
    )
  return { ...services, path, volumes, exams }
}

describe('the grid of a folder of files', () => {
  test.each<[string, string[], string[]]>([
    [
      'BraTS 2018',
      [
        'HGG/Brats18_2013_2_1/Brats18_2013_2_1_t1ce',
        'HGG/Brats18_2013_2_1/Brats18_2013_2_1_seg',
        'LGG/Brats18_TCIA10_1_1/Brats18_TCIA10_1_1_flair',
      ],
      ['Brats18_2013_2_1 baseline t1ce mask', 'Brats18_TCIA10_1_1 baseline flair'],
    ],
    [
      'BraTS 2023',
      ['t1n', 't1c', 't2w', 't2f'].map((s) => `BraTS-GLI-00002-001/BraTS-GLI-00002-001-${s}`),
      ['BraTS-GLI-00002 001 t1 t1ce t2 flair'],
    ],
    [
      'UCSF-PDGM',
      ['T1c', 'tumor_segmentation', 'brain_segmentation'].map(
        (s) => `UCSF-PDGM-0004_nifti/UCSF-PDGM-0004_${s}`,
      ),
      ['UCSF-PDGM-0004 baseline t1ce brain mask'],
    ],
    [
      'UPENN-GBM',
      [
        'images_structural/UPENN-GBM-00001_11/UPENN-GBM-00001_11_T1GD',
        'images_segm/UPENN-GBM-00001_11_segm',
      ],
      ['UPENN-GBM-00001 11 t1ce mask'],
    ],
    [
      'BIDS',
      [
        'sub-01/ses-post/anat/sub-01_ses-post_FLAIR',
        'sub-01/ses-pre/anat/sub-01_ses-pre_ce-gad_T1w',
        'sub-01/ses-pre/anat/sub-01_ses-pre_T1w',
        'derivatives/manual/sub-01/ses-pre/anat/sub-01_ses-pre_desc-tumor_mask',
      ],
      ['sub-01 ses-pre t1 t1ce mask', 'sub-01 ses-post flair'],
    ],
    [
      'a folder for each patient',
      ['P10/T1', 'P1/3D_T1_post', 'P1/Ax T2 FLAIR', '007/t2'],
      ['007 baseline t2', 'P1 baseline t1ce flair', 'P10 baseline t1'],
    ],
    [
      'visits',
      ['P1/week-10/t1', 'P1/week-2/t1', 'P2/20200301/t1', 'P2/20190704/t2'],
      ['P1 week-2 t1', 'P1 week-10 t1', 'P2 baseline t2', 'P2 follow-up-1 t1'],
    ],
    [
      'visits above the patients',
      ['postop/P1/t1', 'preop/P1/t1', 'preop/P2/t1', 'preop/P2/t2'],
      ['P1 preop t1', 'P1 postop t1', 'P2 preop t1 t2'],
    ],
    [
      'one flat folder',
      ['P1_t1', 'P1_seg', 'P2_t1', 'P2_followup_t1'],
      ['P1 baseline t1 mask', 'P2 baseline t1', 'P2 followup t1'],
    ],
    [
      'a flat folder of names',
      ['alpha_t1', 'alpha_seg', 'beta_t1', 'gamma_t2'],
      ['alpha baseline t1 mask', 'beta baseline t1', 'gamma baseline t2'],
    ],
    [
      'a folder for each sequence',
      ['flair/P1', 'flair/P2', 'masks/P1'],
      ['P1 baseline flair mask', 'P2 baseline flair'],
    ],
    [
      'numbers in a folder for each kind',
      ['cohort/images/001_t1', 'cohort/images/002_t2', 'cohort/masks/001_seg'],
      ['001 baseline t1 mask', '002 baseline t2'],
    ],
    [
      'series numbers before the names',
      ['P1/2_t1', 'P1/301_t2', 'ann/pre_t1', 'ann/post_t1'],
      ['ann baseline t1 t1ce', 'P1 baseline t1 t2'],
    ],
    [
      'ids that begin with the name of their folder',
      ['G1/G1_a_t1', 'G1/G1_b_t1', 'G1/G1_b_2_t1'],
      ['G1_a baseline t1', 'G1_b baseline t1', 'G1_b_2 baseline t1'],
    ],
    [
      'sites that number from 1',
      ['a/001/t1', 'b/001/t1'],
      ['a_001 baseline t1', 'b_001 baseline t1'],
    ],
  ])('%s', async (_, names, rows) => {
    expect(
      summary(await testServices().invoke('imaging.scanFolder', { path: niftiTree(...names) })),
    ).toEqual(rows)
  })
})

test.each([
  ['S1/S1_t1', 'S1/S1_alpha', 'S2/S2_t1'],
  ['S1_t1', 'S1_alpha', 'S2_t1'],
])('an unknown suffix is an unassigned scan of its patient: %s, %s', async (...names) => {
  const preview = await testServices().invoke('imaging.scanFolder', { path: niftiTree(...names) })
  expect(summary(preview)).toEqual(['S1 baseline t1', 'S2 baseline t1'])
  expect(preview.rows.map(({ others }) => others.length)).toEqual([1, 0])
})

describe('the grid of a DICOM tree', () => {
  test.each<[string, Attributes, string]>([
    ['Ax T1 +C', { ContrastBolusAgent: '' }, 't1ce'],
    ['t1_mprage_sag_p2_iso', {}, 't1'],
    ['t1_mprage_sag_p2_iso', { ContrastBolusAgent: 'Dotarem' }, 't1ce'],
    ['AX T1 PRE GAD', { ContrastBolusAgent: 'Dotarem' }, 't1:unsure'],
    ['sT1W_3D_TFE Gd', { ContrastBolusAgent: '' }, 't1ce'],
    ['Ax T1 FLAIR', {}, 't1'],
    ['Ax T2 FLAIR +C', {}, 'flair'],
    ['t2_tirm_tra_dark-fluid', {}, 'flair'],
    ['T2W_TSE', { EchoTime: 100 }, 't2'],
    ['pd+t2_tse_tra', { EchoTime: 12 }, ''],
    ['Ax T2* GRE', {}, ''],
    ['3-Plane Localizer T1', {}, ''],
    ['ep2d_diff_ADC', {}, 'adc'],
    ['series 4', { RepetitionTime: 9000, EchoTime: 120, InversionTime: 2500 }, 'flair:unsure'],
    ['T1', { Modality: 'CT' }, 't1:unsure'],
  ])('%s %j is "%s"', async (description, tags, sequence) => {
    const path = scratchFolder()
    addSeries(path, description, tags)
    expect(summary(await testServices().invoke('imaging.scanFolder', { path }))).toEqual([
      `S1 baseline ${sequence}`.trim(),
    ])
  })

  test('shows duplicates and guesses, which choices and saved rules settle', async () => {
    const path = scratchFolder()
    for (const description of ['T2', 'T2 repeat', 'house protocol 7']) addSeries(path, description)
    addSeries(path, 'T1', { ImageType: 'DERIVED\\SECONDARY' })
    addSeries(path, 'T1')
    const { invoke, exams } = await openWorkspace()
    const first = await invoke('imaging.scanFolder', { path })
    expect(summary(first)).toEqual(['S1 baseline t1 t2:duplicate'])
    await invoke('imaging.saveSequenceRules', {
      rules: [{ sequence: 'FLAIR', words: ['House-Protocol'] }],
    })
    const choices = [{ image: first.rows[0].cells[1].images[1].id, sequence: 't2' }]
    expect(summary(await invoke('imaging.previewFolder', { path, choices }))).toEqual([
      'S1 baseline t1 t2 flair',
    ])
    await invoke('imaging.importFolder', { path })
    expect(await exams()).toEqual(['S1 baseline flair t1'])
  })

  test('reports progress, and reads no pixels', async () => {
    const path = scratchFolder()
    const large = { Rows: 2048, Columns: 2048, PixelData: Buffer.alloc(0) }
    for (const file of writeSlices(
      path,
      [0, 1, 2].map((z) => slice(z, 0, large)),
    )) {
      const header = readFileSync(file)
      header.writeUInt32LE(2 * 2048 ** 2, header.length - 4)
      writeFileSync(file, header)
      truncateSync(file, header.length + 2 * 2048 ** 2)
      const dataset = readHeader(file)
      expect(dataset.bytesFrom(dataset.element('PixelData')!).length).toBeLessThan(10_000)
    }
    const { invoke, tasks } = testServices()
    expect(summary(await invoke('imaging.scanFolder', { path }))).toEqual(['S1 baseline flair'])
    expect(tasks.list()[0]).toMatchObject({ stage: 'Reading headers', done: 3, total: 3 })
  })

  test('does not take two people with one id for one patient', async () => {
    const path = scratchFolder()
    addSeries(join(path, 'A1'), 'T1', { PatientBirthDate: '19500101' })
    addSeries(join(path, 'A2'), 'T1', {
      PatientBirthDate: '19600101',
      StudyInstanceUID: '2.25.101',
    })
    const { invoke } = testServices()
    expect(summary(await invoke('imaging.scanFolder', { path }))).toEqual([
      'S1 baseline t1:damaged',
      'S1 follow-up-1 t1:damaged',
    ])
    expect(
      summary(await invoke('imaging.previewFolder', { path, patientsFrom: 'folders' })),
    ).toEqual(['A1 baseline t1', 'A2 baseline t1'])
  })
})

describe('importing a folder', () => {
  test('twice changes nothing, and names labels only when told', async () => {
    const path = niftiTree('P1/P1_t1', 'P1/P1_seg', 'P2/P2_flair')
    const { invoke, volumes, tasks } = await openWorkspace()
    expect((await invoke('imaging.importFolder', { path })).changes).toMatchObject({
      patients: 2,
      scans: 2,
      segmentations: 1,
    })
    expect(tasks.list().at(-1)?.notes.map(withSettings).join()).toMatch(/1, 2, 4.*\[labels\]/)
    const before = volumes()
    const { changes } = await invoke('imaging.importFolder', { path, labels: 'brats' })
    expect([listChanges(changes), volumes()]).toEqual(['1 mask with new label names', before])
    expect((await invoke('cohorts.listing', {})).labels.map(({ name }) => name)).toEqual([
      'necrosis',
      'oedema',
      'enhancing',
    ])
  })

  test('leaves nothing behind when one file is cut short, unless told to skip it', async () => {
    const path = niftiTree('P1/t1', 'P2/t1')
    truncateSync(join(path, 'P2/t1.nii'), 355)
    const { invoke, volumes, exams } = await openWorkspace()
    await expect(invoke('imaging.importFolder', { path })).rejects.toThrow(/Nothing was imported/)
    expect([volumes(), await invoke('cohorts.list', {})]).toEqual([[], []])
    await invoke('imaging.importFolder', { path, skipDamaged: true })
    expect(await exams()).toEqual(['P1 baseline t1'])
  })

  test('leaves no cohort when cancelled', async () => {
    const path = niftiTree(...[1, 2, 3, 4, 5, 6].map((n) => `P${n}/t1`))
    const { invoke, tasks } = await openWorkspace()
    tasks.subscribe(
      ({ id, stage, done }) => stage === 'Copying images' && done === 6 && tasks.cancel(id),
    )
    await expect(invoke('imaging.importFolder', { path })).rejects.toThrow(/Cancelled/)
    expect(await invoke('cohorts.list', {})).toEqual([])
  })

  test('finds an exam again by its study, and refuses to put an earlier one last', async () => {
    const root = scratchFolder()
    const study = (year: number) => ({
      StudyInstanceUID: `2.25.${3000 - year}`,
      StudyDate: `${year}0101`,
    })
    addSeries(join(root, 'a'), 'T1', study(2020))
    addSeries(join(root, 'b'), 'T1', study(2021))
    addSeries(join(root, 'c'), 'T2', study(2020))
    const { invoke, exams } = await openWorkspace()
    for (const part of ['a', 'b', 'c', '.'])
      await invoke('imaging.importFolder', { path: join(root, part) })
    expect(await exams()).toEqual(['S1 baseline t1 t2', 'S1 follow-up-1 t1'])
    addSeries(join(root, 'd'), 'T1', study(2019))
    await expect(invoke('imaging.importFolder', { path: root })).rejects.toThrow(/earlier/)
  })

  test('keeps the place of a first visit whose scan is not settled yet', async () => {
    const root = scratchFolder()
    const study = (year: number) => ({ StudyInstanceUID: `2.25.${year}`, StudyDate: `${year}0101` })
    for (const year of [2020, 2020, 2021]) addSeries(join(root, 'a'), 'T1', study(year))
    addSeries(join(root, 'b'), 'T2', study(2022))
    const { invoke, exams } = await openWorkspace()
    for (const part of ['a', 'a', 'b'])
      await invoke('imaging.importFolder', { path: join(root, part) })
    expect(await exams()).toEqual(['S1 baseline', 'S1 follow-up-1 t1', 'S1 follow-up-2 t2'])
    await invoke('imaging.importFolder', { path: root, duplicates: 'last' })
    expect(await exams()).toEqual(['S1 baseline t1', 'S1 follow-up-1 t1', 'S1 follow-up-2 t2'])
  })

  test.each([
    ['15.02.2020', '03.11.2020', '20.03.2021'],
    ['02-15-2020', '11-03-2020', '03-20-2021'],
    ['2020-02-15', '20201103', '2021_03_20'],
    ['preop', 'postop', 'followup'],
    ['week-0', 'day-10', 'month-3'],
  ])('puts the visits %s, %s and %s in that order', async (...visits) => {
    const sequences = ['t1', 't2', 'flair']
    const path = niftiTree(...visits.map((visit, n) => `P1/${visit}/${sequences[n]}`))
    const { invoke, exams } = await openWorkspace()
    await invoke('imaging.importFolder', { path })
    expect((await exams()).map((exam) => exam.split(' ').at(-1))).toEqual(sequences)
  })

  test('refuses visits whose dates could be in either order', async () => {
    const path = niftiTree('P1/03-11-2020/t1', 'P1/04-02-2020/t1')
    const { invoke, tasks } = await openWorkspace()
    await expect(invoke('imaging.importFolder', { path })).rejects.toThrow(/Nothing was imported/)
    expect(tasks.list().at(-1).failures[0].message).toMatch(/which came first/)
  })

  test('puts an RTSTRUCT with the series it was drawn on, though it is another study', async () => {
    const path = scratchFolder()
    addSeries(path, 'T1', { SeriesInstanceUID: '2.25.777' })
    const contour = {
      ContourGeometricType: 'CLOSED_PLANAR',
      ContourData: [9.9, 19.9, 2, 11, 19.9, 2, 11, 20.6, 2, 9.9, 20.6, 2],
    }
    writeDicom(join(path, 'rs'), {
      Modality: 'RTSTRUCT',
      PatientID: 'S1',
      StudyInstanceUID: '2.25.778',
      ReferencedFrameOfReferenceSequence: [
        {
          RTReferencedStudySequence: [
            { RTReferencedSeriesSequence: [{ SeriesInstanceUID: '2.25.777' }] },
          ],
        },
      ],
      StructureSetROISequence: [{ ROINumber: 1, ROIName: 'GTV' }],
      ROIContourSequence: [{ ReferencedROINumber: 1, ContourSequence: [contour] }],
    })
    const { invoke } = await openWorkspace()
    expect((await invoke('imaging.importFolder', { path })).changes).toMatchObject({
      exams: 1,
      segmentations: 1,
    })
    expect((await invoke('cohorts.listing', {})).labels).toMatchObject([{ name: 'GTV' }])
  })
})

describe('identifiers', () => {
  const person = {
    PatientName: 'CANARY^IDENTIFIER',
    PatientBirthDate: '19470823',
    StudyDate: '20190611',
  }
  const secrets = /canary|19470823|20190611|88123456/i

  test.each(['88123456', 'Canary01', 'X19470823'])(
    'reach neither the workspace nor a message, with the id %s',
    async (PatientID) => {
      const path = join(scratchFolder(), 'CANARY_19470823')
      addSeries(path, 'T1 canary 88123456', { ...person, PatientID })
      const [, , last] = addSeries(path, 'T2 Canary', { ...person, PatientID })
      truncateSync(last, statSync(last).size - 2)
      const workspace = await openWorkspace()
      const preview = await workspace.invoke('imaging.scanFolder', { path })
      expect([preview.identifiers, preview.rows[0].getsPseudonym]).toEqual([
        ['name', 'birth date'],
        true,
      ])
      await workspace.invoke('imaging.importFolder', { path, skipDamaged: true })
      const tasks = JSON.stringify(workspace.tasks.list())
      expect(tasks).toMatch(/holds identifiers.*truncated/)
      expect(tasks).not.toMatch(secrets)
      await workspace.invoke('workspace.close', {})
      const files = readdirSync(workspace.path, { recursive: true, withFileTypes: true }).filter(
        (entry) => entry.isFile(),
      )
      expect(files.length).toBeGreaterThan(1)
      for (const file of files)
        expect(readFileSync(join(file.parentPath, file.name), 'latin1')).not.toMatch(secrets)
    },
  )

  test('a study number is kept; a folder named after a person is not', async () => {
    const path = niftiTree('Jane Doe/t1', 'DOE_JOHN_19500101/t1', 'GBM-012/t1')
    addSeries(join(path, 'dicom'), 'T1', { ...person, PatientID: '007' })
    const { rows } = await testServices().invoke('imaging.scanFolder', { path })
    expect(
      rows.filter(({ getsPseudonym }) => !getsPseudonym).map(({ patient }) => patient),
    ).toEqual(['007', 'GBM-012'])
  })

  test('a patient is not imported again under another id when the key is forgotten', async () => {
    const path = niftiTree('P1/t1')
    const { invoke } = await openWorkspace()
    await invoke('imaging.importFolder', {
      path,
      ids: 'pseudonyms',
      keyPath: join(scratchFolder(), 'key.csv'),
    })
    await expect(invoke('imaging.importFolder', { path })).rejects.toThrow(/Without its key/)
  })

  test('the key is saved where the user says, is used again, and may be asked for later', async () => {
    const path = niftiTree('007/t1', 'P2/t1')
    const keyPath = join(scratchFolder(), 'key.csv')
    const { invoke, exams, path: workspacePath } = await openWorkspace()
    const inside = { path, keyPath: join(workspacePath, 'key.csv') }
    await expect(invoke('imaging.importFolder', inside)).rejects.toThrow(/outside/)
    await invoke('imaging.importFolder', { path: join(path, '007'), ids: 'pseudonyms' })
    writeFileSync(keyPath, 'Pseudonym,ID,ward\nMINE,P2,7\n')
    for (let times = 0; times < 2; times++)
      await invoke('imaging.importFolder', { path, ids: 'pseudonyms', keyPath })
    const [, pseudonym] =
      /^Pseudonym,ID,ward\nMINE,P2,7\n(P-\w+),007,\n$/.exec(readFileSync(keyPath, 'utf8')) ?? []
    expect(await exams()).toEqual(['MINE baseline t1', `${pseudonym} baseline t1`])
  })
})

test('converting never writes over its input', () => {
  const inputPath = join(niftiTree('a'), 'a.nii')
  return expect(
    testServices().invoke('imaging.convert', { inputPath, outputPath: inputPath }),
  ).rejects.toThrow(/input/)
})

test('a folder of anonymised DICOM that is named by one word gives a pseudonym', async () => {
  const path = scratchFolder()
  addSeries(join(path, 'Canary'), 'T1', { PatientID: 'ANONYMOUS' })
  addSeries(join(path, 'case7'), 'T1', { PatientID: 'ANONYMOUS', StudyInstanceUID: '2.25.101' })
  const { invoke, exams } = await openWorkspace()
  await invoke('imaging.importFolder', { path })
  expect((await exams()).map((exam) => exam.split(' ')[0]).sort()).toEqual([
    expect.stringMatching(/^P-[0-9A-F]{12}$/),
    'case7',
  ])
})
