import { describe, expect, test } from 'vitest'
import { readCase } from '../../main/jobs/features/read-case'
import { readReference } from '../support/feature-references'
import { expectClose, measure } from '../support/features'
import { levelled, plainGlcm, plainRuns, plainSizes } from '../support/plain-texture'
import { noReferenceData, referencePath } from '../support/reference-data'
import { testServices } from '../support/services'

async function extract(image, mask) {
  const { invoke, tasks } = testServices()
  const { text } = await invoke('features.extract', {
    imagePath: referencePath('awkward', image),
    maskPath: referencePath('awkward', mask),
    paramsPath: referencePath('pyradiomics/default.yaml'),
    format: 'json',
  })
  return { values: JSON.parse(text), notes: tasks.list()[0].notes.join('\n') }
}

const withImage = (mask) => ['image.nii.gz', mask]
const withMask = (image) => [image, 'mask.nii.gz']

describe.skipIf(noReferenceData)('awkward images and masks, through extract', () => {
  test.each([
    ...['mask', 'mask_other_axes', 'mask_255', 'mask_float', 'mask_4d_one_volume'].map((name) =>
      withImage(`${name}.nii.gz`),
    ),
    withImage('mask_cropped.nrrd'),
    ...[
      'image_slope_zero.nii.gz',
      'image_slope_half.nii.gz',
      'dicom_shuffled',
      'dicom_slope_per_slice',
    ].map(withMask),
  ])("%s with %s gives PyRadiomics' values", async (image, mask) => {
    const { values } = await extract(image, mask)
    const reference = readReference('pyradiomics/brain1_default.csv')
    expect(
      [...reference].filter(([name, value]) => !(Math.abs(values[name] / value - 1) < 1e-6)),
    ).toEqual([])
  })

  test.each([
    ...['mask_elsewhere.nii.gz', 'mask_empty.nii.gz'].map(withImage),
    ...[
      'image_colour.nrrd',
      'image_truncated.nii',
      'image_truncated.nii.gz',
      'dicom_truncated_slice',
      'dicom_missing_slice',
    ].map(withMask),
  ])('%s with %s is refused', async (image, mask) => {
    const message = expect.stringContaining(mask === 'mask.nii.gz' ? image : mask)
    await expect(extract(image, mask)).rejects.toMatchObject({ name: 'InputError', message })
  })

  test('NaN voxels are counted and left out', async () => {
    const { values, notes } = await extract(...withMask('image_nan.nii.gz'))
    expect(values.original_firstorder_Mean).toBeCloseTo(825.3145, 4)
    expect(notes).toContain('42 voxels')
  })

  test('one slice has every feature, and one voxel those that are defined', async () => {
    const slice = await extract(...withImage('mask_one_slice.nii.gz'))
    expect(Object.values(slice.values).filter(Number.isFinite)).toHaveLength(107)
    const { values, notes } = await extract(...withImage('mask_one_voxel.nii.gz'))
    expect(values).toMatchObject({ original_firstorder_Variance: 0, original_glcm_Contrast: null })
    expect(notes).toContain('single voxel')
  })

  test('943 grey levels give the plain definitions', async () => {
    const path = (kind) =>
      referencePath(`glioma/Brats18_TCIA10_637_1/Brats18_TCIA10_637_1_${kind}.nii.gz`)
    const input = await readCase(
      { imagePath: path('flair'), maskPath: path('seg'), label: 'all' },
      {},
    )
    const least = measure(input, { families: [{ use: 'statistics' }] }).original_stat_min
    const from = 25 * Math.floor(least / 25)
    const levels = Uint16Array.from(
      input.mask.voxels,
      (inside, at) => inside && 1 + Math.floor((input.image.voxels[at] - from) / 25),
    )
    const image = levelled(input.image.grid.size, levels)
    const count = levels.reduce((most, level) => Math.max(most, level))
    expect(count).toBeGreaterThanOrEqual(943)
    const { mcc: _, ...pairs } = plainGlcm(
      image,
      [
        [0, 0, 1],
        [0, 0, -1],
      ],
      count,
    )
    const of = (family) => measure(input, { discretise: { width: 25, from }, families: [family] })
    expectClose(
      Object.values(of({ use: 'glcm', features: Object.keys(pairs), offsets: [[0, 0, 1]] })),
      Object.values(pairs),
      1e-8,
    )
    const runs = Object.entries(of({ use: 'glrlm', directions: 'apart' })).filter(([name]) =>
      name.endsWith('_S'),
    )
    expectClose(
      runs.map(([, value]) => value),
      plainSizes(plainRuns(image, [0, 0, 1]), image.voxels.length),
      1e-8,
    )
  })
})
