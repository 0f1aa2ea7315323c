import { cpSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { countLabels } from '../../main/engine/image/labels'
import { readDataset } from '../../main/formats/dicom/dataset'
import { readScan, readVolume } from '../../main/formats/image'
import { readMaskOf } from '../../main/formats/segmentation'
import { readCase } from '../../main/jobs/features/read-case'
import { refusal } from '../support/messages'
import { noReferenceData, referencePath } from '../support/reference-data'
import { scratchFolder } from '../support/scratch'
import { testServices } from '../support/services'

const dicom = (...parts) => referencePath('faults/dicom', ...parts)

async function region(image, mask, more = {}) {
  const [imagePath, maskPath] = [image, mask].map((name) =>
    referencePath('faults/images', `${name}.nii.gz`),
  )
  const read = await readCase({ imagePath, maskPath, ...more }, {})
  const values = read.image.voxels.filter((_, at) => read.mask.voxels[at])
  return { count: values.length, mean: values.reduce((a, b) => a + b) / values.length }
}

async function seriesIn(path) {
  const { rows } = await testServices().invoke('imaging.scanFolder', { path })
  return rows.flatMap(({ cells }) =>
    cells.flatMap(({ sequence, state, images }) =>
      images.map(({ name }) => `${name}: ${sequence} ${state}`),
    ),
  )
}

describe.skipIf(noReferenceData)('hospital files', () => {
  test('before and after contrast', async () => {
    expect(await seriesIn(dicom('contrast_names'))).toEqual([
      'T1 avant gado: t1 ready',
      'T1 GADO sans FS: t1ce ready',
      'AX T1 POST-OP: t1 ready',
      'AX T1 +C PRE-OP: t1ce ready',
      'T1 KM ohne FS: t1ce ready',
      'T1 vor KM: t1 ready',
    ])
  })

  test('a mask with another origin', async () => {
    expect(await refusal(region('origin_image', 'origin_mask_shifted'))).toMatch(
      /maskPlacement=voxels/,
    )
    const { mean } = await region('origin_image', 'origin_mask_shifted', {
      maskPlacement: 'voxels',
    })
    expect(mean).toBeCloseTo(200, 1)
  })

  test('an image whose qform and sform differ', async () => {
    expect((await region('forms_image', 'forms_mask')).mean).toBeCloseTo(500, 0)
  })

  test('a mask with a slope', async () => {
    expect((await region('slope_image', 'slope_mask', { label: '4' })).count).toBe(144)
  })

  test.each(['centres', 'twice', 'one_roi_sparse'])('the RTSTRUCT %s', async (name) => {
    const { geometry } = await readScan(dicom('rtstruct/mr'))
    const { segmentation } = await readMaskOf(dicom('rtstruct', `${name}.dcm`), [geometry])
    expect(countLabels(segmentation)).toMatchObject([{ name: 'GTV', voxelCount: 300 }])
  })

  test('a real-world value mapping', async () => {
    const stored = readDataset(dicom('real_world_value/IM001000')).bytes('PixelData')
    const { voxels } = await readVolume(dicom('real_world_value'))
    expect([...voxels.subarray(0, 168)]).toEqual(
      Array.from({ length: 168 }, (_, at) => 2.5 * stored.readUInt16LE(2 * at)),
    )
  })

  test.each([
    ['rounded_positions', 0.9, /^$/],
    ['gantry_tilt', 5 * Math.cos(Math.PI / 12), /15°.*resampled/],
    ['uneven_slices', 2.5, /resampled/],
  ])('%s', async (name, spacingMm, note) => {
    const { series, notes } = await readScan(dicom(name))
    expect(series.grid.spacingMm[2]).toBeCloseTo(spacingMm, 2)
    expect(notes.join()).toMatch(note)
  })

  test.each(['a', 'b'])('a description in Chinese (%s)', async (name) => {
    expect(await seriesIn(dicom('gb18030', name))).toEqual(['T1WI 增强: t1ce ready'])
  })

  test('a zipped export', async () => {
    expect(await seriesIn(dicom('zipped'))).toHaveLength(1)
    expect((await readVolume(dicom('zipped/P01.zip'))).grid.size[2]).toBe(10)
  })

  test.each([0, -1])('a real Siemens series without an end slice (%i)', async (end) => {
    const folder = scratchFolder()
    cpSync(referencePath('dicom/siemens_classic_sagittal/dicom'), folder, { recursive: true })
    rmSync(join(folder, readdirSync(folder).sort().at(end)))
    await expect(readVolume(folder)).rejects.toThrow(/has 4 of the 5/)
  })
})
