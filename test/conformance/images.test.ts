import { readdirSync } from 'node:fs'
import { niftiReadImageNode, nrrdReadImageNode } from '@itk-wasm/image-io'
import { describe, expect, test } from 'vitest'
import { countLabels } from '../../main/engine/image/labels'
import { type Segmentation, type Series, voxelCount } from '../../main/engine/image/volume'
import { readDicom } from '../../main/formats/dicom/read-dicom'
import { readSeries, readVolume } from '../../main/formats/image'
import { fromItkImage } from '../../main/formats/image/itk-image'
import { readSegmentation } from '../../main/formats/segmentation'
import { noReferenceData, referencePath } from '../support/reference-data'
import { largestError, valuesAt } from '../unit/imaging/same-place'

function expectSame(actual: Series, expected: Series, tolerance = 3e-7) {
  expect(voxelCount(actual.grid)).toBe(voxelCount(expected.grid))
  expect(actual.frames.length).toBe(expected.frames.length)
  expected.frames.forEach((frame, t) => {
    const values = valuesAt(expected.grid, actual.grid, actual.frames[t])
    expect(largestError(values, frame)).toBeLessThan(tolerance)
  })
}

function maskOf({ grid, layers, labels }: Segmentation, value: number, on = grid) {
  const { layer } = labels.find((label) => label.value === value)!
  return valuesAt(on, grid, layers[layer], 0).map((label) => Number(label === value))
}

const sum = (values: Float64Array) => values.reduce((a, b) => a + b)

describe.skipIf(noReferenceData)('scanner DICOM equals dcm2niix in world coordinates', () => {
  const reference = (set: string, index = 0) => {
    const folder = referencePath('dicom', set, 'reference')
    const names = readdirSync(folder).filter((name) => name.endsWith('.nii.gz'))
    return readSeries(`${folder}/${names.sort()[index]}`)
  }

  test.each([
    'ge_classic_4d',
    'philips_classic_4d',
    'siemens_classic_sagittal',
    'siemens_mosaic_axial_oblique',
    'siemens_mosaic_coronal',
    'siemens_xa10_enhanced_4d',
  ])('%s', async (set) => {
    const [actual, expected] = [
      await readSeries(referencePath('dicom', set, 'dicom')),
      await reference(set),
    ]
    expectSame(actual, expected)
    expect(actual.secondsPerFrame ?? 0).toBeCloseTo(expected.secondsPerFrame ?? 0, 1)
  })

  test.each(['implicit_le', 'explicit_be', 'rle', 'jpeg_lossless', 'jpeg_ls', 'jpeg2000'])(
    '%s',
    async (name) => {
      const path = referencePath('dicom/siemens_transfer_syntaxes/dicom', `${name}.dcm`)
      expectSame(await readSeries(path), await reference('siemens_transfer_syntaxes'))
    },
  )

  test('an enhanced file with two images, each with its own scaling', async () => {
    const set = 'philips_enhanced_two_images'
    const path = referencePath('dicom', set, 'dicom')
    await expect(readSeries(path)).rejects.toThrow(/holds 2 images.*field_map/)
    expectSame(await readDicom(path, 1), await reference(set, 0))
    // The reference's slope is 8002 / 2^15 where the file's is 1 / 4.095: a float32 difference of two
    // numbers near 500. That rounding, over 4,095 steps, is 1.2e-5 of the range.
    expectSame(await readDicom(path, 2), await reference(set, 1), 1.3e-5)
  })
})

describe.skipIf(noReferenceData)('the direct readers equal ITK', () => {
  test.each([
    'awkward/image.nii.gz',
    'awkward/image_slope_half.nii.gz',
    'awkward/mask_other_axes.nii.gz',
    'awkward/mask_cropped.nrrd',
    'raw_heads/colin27/ch2.nii.gz',
    'dicom/siemens_classic_sagittal/reference/2_gre_field_mapping_PMUlog.nii.gz',
    'pyradiomics/brain1_image.nrrd',
    'segmentation_formats/slicer_seg_nrrd/CTChest4.nrrd',
  ])('%s', async (name) => {
    const read = name.endsWith('.nrrd') ? nrrdReadImageNode : niftiReadImageNode
    const expected = fromItkImage((await read(referencePath(name))).image)
    const { grid, voxels } = await readVolume(referencePath(name))
    expect(grid.spacingMm).toEqual(expected.grid.spacingMm)
    expect(largestError(grid.originMm, expected.grid.originMm)).toBeLessThan(1e-7)
    expect(largestError(grid.direction, expected.grid.direction)).toBeLessThan(1e-6)
    expect(largestError(voxels, expected.voxels)).toBe(0)
  })
})

describe.skipIf(noReferenceData)('awkward files', () => {
  const awkward = (name: string) => referencePath('awkward', name)

  test.each([
    'image_slope_zero.nii.gz',
    'image_slope_half.nii.gz',
    'dicom_shuffled',
    'dicom_slope_per_slice',
  ])('%s equals the plain image', async (name) =>
    expectSame(await readSeries(awkward(name)), await readSeries(awkward('image.nii.gz'))),
  )

  test.each([
    ['image_truncated.nii', /truncated/],
    ['image_truncated.nii.gz', /truncated/],
    ['dicom_truncated_slice', /truncated/],
    ['dicom_missing_slice', /slice is missing.*gap of 13 mm/],
    ['image_colour.nrrd', /colour/],
  ])('%s is refused', (name, cause) => expect(readVolume(awkward(name))).rejects.toThrow(cause))

  test('NaN stays NaN', async () => {
    const { voxels } = await readVolume(awkward('image_nan.nii.gz'))
    const [mask] = (await readSegmentation(awkward('mask.nii.gz'))).layers
    expect(voxels.filter((value, i) => mask[i] > 0 && Number.isNaN(value)).length).toBe(42)
  })

  test.each([
    'mask_255.nii.gz',
    'mask_float.nii.gz',
    'mask_4d_one_volume.nii.gz',
    'mask_other_axes.nii.gz',
    'mask_cropped.nrrd',
  ])('%s equals the plain mask', async (name) => {
    const [plain, other] = [
      await readSegmentation(awkward('mask.nii.gz')),
      await readSegmentation(awkward(name)),
    ]
    expect(other.labels).toHaveLength(1)
    expect(largestError(maskOf(other, other.labels[0].value, plain.grid), plain.layers[0])).toBe(0)
  })
})

describe.skipIf(noReferenceData)("other tools' segmentations", () => {
  const formats = (name: string) => referencePath('segmentation_formats', name)

  test('RTSTRUCT, and the series it was drawn on', async () => {
    const image = await readSeries(formats('rtstruct_mr/dicom/image'))
    expectSame(image, await readSeries(formats('rtstruct_mr/reference/MR_T1_image.nii.gz')))
    const drawn = await readSegmentation(formats('rtstruct_mr/dicom/mask'), image.grid)
    const expected = await readSegmentation(formats('rtstruct_mr/reference/MR_T1_mask.nii.gz'))
    expect(drawn.labels.map(({ name }) => name)).toEqual(['GTV_Mass_MR_T1'])
    const [a, b] = [maskOf(drawn, drawn.labels[0].value, expected.grid), maskOf(expected, 1)]
    const dice = (2 * sum(a.map((value, i) => value * b[i]))) / (sum(a) + sum(b))
    expect(dice).toBeGreaterThan(0.98)
  })

  test.each([
    ['liver', ['liver_seg']],
    ['partial_overlaps', ['partial_overlaps-1', 'partial_overlaps-2', 'partial_overlaps-3']],
  ])('DICOM SEG %s', async (name, references) => {
    const { grid } = await readVolume(formats('dicom_seg_ct/image'))
    const read = await readSegmentation(formats(`dicom_seg_ct/seg/${name}.dcm`), grid)
    const expected = []
    for (const reference of references) {
      const map = await readSegmentation(formats(`dicom_seg_ct/reference/${reference}.nrrd`))
      expected.push(...map.labels.map(({ value }) => maskOf(map, value, grid).join('')))
    }
    const actual = read.labels.map(({ value }) => maskOf(read, value, grid).join(''))
    expect(actual.map((mask) => expected.indexOf(mask)).sort()).toEqual([...expected.keys()])
  })

  test('a Slicer segmentation keeps its segments whole when another overlaps them', async () => {
    const flat = await readSegmentation(formats('slicer_seg_nrrd/Segmentation.seg.nrrd'))
    const layered = await readSegmentation(
      formats('slicer_seg_nrrd/SegmentationOverlapping.seg.nrrd'),
    )
    expect(flat.labels[0]).toEqual({ value: 1, name: 'ribs', layer: 0, colour: '#fde89e' })
    const counted = countLabels(layered)
    expect(counted.slice(0, -1)).toEqual(countLabels(flat))
    const [under, over] = layered.layers
    expect(counted.at(-1)).toMatchObject({ name: 'overlapping sphere', layer: 1 })
    expect(over.some((value, i) => value > 0 && under[i] > 0)).toBe(true)
  })
})
