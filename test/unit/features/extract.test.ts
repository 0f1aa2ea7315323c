import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { crop } from '../../../main/engine/image/box'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { readVolume, writeVolume } from '../../../main/formats/image'
import { drawn, measure } from '../../support/features'
import { generatedImage, gridOf, orientationsOf } from '../../support/generated-image'
import { withSettings } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

const image = generatedImage([16, 14, 10], [1, 1, 2])
const inside = (x, y, z) => Math.hypot(x - 7, y - 6, z - 4) < 4
const labelled = (labelAt, Voxels = Uint8Array) =>
  drawn(image.grid, Voxels, (...at) => (inside(...at) ? labelAt(...at) : 0))
const mask = labelled(() => 1)
const threeLabels = labelled((x) => (x < 6 ? 1 : x < 9 ? 2 : 4))
const expected = measure({ image, mask })

/** A folder with the image, and `extract` on whatever is saved beside it. */
async function desk() {
  const folder = scratchFolder()
  const { invoke, tasks } = testServices()
  const path = (name) => join(folder, name)
  const save = async (name, contents) => {
    if (typeof contents === 'string') writeFileSync(path(name), contents)
    else await writeVolume(path(name), contents)
    return path(name)
  }
  const imagePath = await save('image.nrrd', image)
  const extract = async (volume, more = {}) => {
    const maskPath = await save('mask.nrrd', volume)
    return JSON.parse(
      (await invoke('features.extract', { imagePath, maskPath, format: 'json', ...more })).text,
    )
  }
  const told = (kind) => tasks.list().flatMap((task) => task[kind])
  return {
    path,
    save,
    imagePath,
    invoke,
    extract,
    notes: () => told('notes').map(withSettings).join('\n'),
    failures: () => told('failures'),
  }
}

describe('a mask', () => {
  test('gives the same values in all 48 orientations, cropped, as 255 or as floats', async () => {
    const { extract, notes } = await desk()
    const cropped = crop(mask, { start: [2, 1, 0], size: [11, 11, 9] })
    const stored = orientationsOf(cropped.grid).map((grid) => resampleNearest(cropped, grid))
    for (const volume of [...stored, labelled(() => 255), labelled(() => 1, Float32Array)]) {
      expect(await extract(volume)).toEqual(expected)
    }
    expect(notes()).not.toContain('resampled')
  })

  test('on another grid is resampled, and the user is told', async () => {
    const { extract, notes } = await desk()
    const finer = resampleNearest(mask, gridOf([32, 28, 20], [0.5, 0.5, 1], [-0.25, -0.25, -0.5]))
    expect(await extract(finer)).toEqual(expected)
    expect(notes()).toContain('resampled')
  })

  test('that is empty or lies elsewhere is refused', async () => {
    const { extract } = await desk()
    await expect(extract(labelled(() => 0))).rejects.toThrow(/mask\.nrrd: the mask is empty/)
    await expect(
      extract({ ...mask, grid: { ...mask.grid, originMm: [500, 0, 0] } }),
    ).rejects.toThrow(/mask\.nrrd.*50\d/s)
  })

  test('of one voxel gives what is defined, and reasons for the rest', async () => {
    const { extract, notes } = await desk()
    const found = await extract(drawn(image.grid, Uint8Array, (x, y, z) => x + y + z === 0))
    expect(found).toMatchObject({
      original_stat_mean: image.voxels[0],
      original_morph_vol_approx: 2,
      original_stat_skew: null,
      original_cm_contrast_3D_avg: null,
    })
    expect(notes()).toMatch(/because no two voxels .*original_cm_joint_max_3D_avg/)
  })
})

describe('labels', () => {
  test('are listed, never guessed', async () => {
    const { extract } = await desk()
    await expect(extract(threeLabels)).rejects.toThrow('several labels: 1, 2, 4')
    await expect(extract(threeLabels, { label: '3' })).rejects.toThrow(
      'no label 3. The labels present are: 1, 2, 4',
    )
    expect(await extract(threeLabels, { label: '1, 2,4' })).toEqual(expected)
    expect(await extract(threeLabels, { label: 'all' })).toEqual(expected)
  })

  test("a parameter file's label 1 may be a binary mask's 255, but no other tissue", async () => {
    const { extract, save, notes } = await desk()
    const paramsPath = await save('params.yaml', 'setting: {label: 1}')
    expect(
      await extract(
        labelled(() => 255),
        { paramsPath },
      ),
    ).toEqual(await extract(mask, { paramsPath }))
    await expect(
      extract(
        labelled(() => 2),
        { paramsPath },
      ),
    ).rejects.toThrow('no label 1')
    await extract(threeLabels, { paramsPath })
    expect(notes()).toContain('has labels 1, 2, 4. The parameter file chooses 1')
  })
})

test('voxels with no value are counted and left out', async () => {
  const { extract, save, notes } = await desk()
  const gapped = drawn(image.grid, Float32Array, (x) => (x === 4 ? NaN : 10))
  const found = await extract(mask, { imagePath: await save('gapped.nii.gz', gapped) })
  expect(found).toMatchObject({
    original_stat_min: 10,
    original_morph_volume: expected.original_morph_volume,
  })
  expect(notes()).toContain('Left out 21 voxels')
})

test('clipped z-scores leave an infinite voxel out', () => {
  const settings = { normalise: { over: 'region', clipSigma: 3 } }
  const [missing, infinite] = [NaN, Infinity].map((gap) => {
    const gapped = drawn(image.grid, Float32Array, (x, y) => (x === 4 ? gap : y))
    return measure({ image: gapped, mask }, settings)
  })
  expect(infinite).toEqual(missing)
})

test('a batch finishes its good cases, lists the others, and passes its columns through', async () => {
  const { save, invoke, failures } = await desk()
  await save('mask.nrrd', threeLabels)
  const rows = [
    'ID;image;MASK;Label',
    '007;image.nrrd;mask.nrrd;all',
    '=1+1;absent.nrrd;mask.nrrd;1',
    'P3;image.nrrd;;',
    'P4;image.nrrd;mask.nrrd;2.0',
  ]
  const { text } = await invoke('features.extractBatch', {
    batchPath: await save('batch.csv', rows.join('\n')),
  })
  const table = parse(text, { columns: true })
  expect(table.map((row) => row.ID)).toEqual(['007', "'=1+1", 'P3', 'P4'])
  expect(table.map((row) => row.original_stat_mean !== '')).toEqual([true, false, false, true])
  expect(Number(table[0].original_stat_mean)).toBe(expected.original_stat_mean)
  expect(failures().toSorted((a, b) => a.subject.localeCompare(b.subject))).toEqual([
    { subject: 'Row 3', message: expect.stringContaining('absent.nrrd') },
    { subject: 'Row 4', message: expect.stringContaining('Mask cell is empty') },
  ])
})

test('no input is overwritten', async () => {
  const { save, invoke, extract, imagePath } = await desk()
  const batchPath = await save('batch.csv', 'Image,Mask\nimage.nrrd,mask.nrrd\n')
  await expect(extract(mask, { outPath: join(imagePath, 'a.csv') })).rejects.toThrow(
    'a file and a folder',
  )
  await expect(extract(mask, { outPath: imagePath })).rejects.toThrow('also an input')
  await expect(invoke('features.extractBatch', { batchPath, outPath: batchPath })).rejects.toThrow(
    'also an input',
  )
  expect(readFileSync(batchPath, 'utf8')).toBe('Image,Mask\nimage.nrrd,mask.nrrd\n')
})

test('maps are written as NIfTI, in place over the image', async () => {
  const { save, invoke, imagePath, path } = await desk()
  const { paths } = await invoke('features.maps', {
    imagePath,
    maskPath: await save('mask.nrrd', mask),
    paramsPath: await save('params.yaml', 'featureClass: {firstorder: [Maximum]}'),
    outPath: path('maps'),
  })
  expect(paths).toEqual([path('maps/original_firstorder_Maximum.nii.gz')])
  const { voxels } = resampleNearest(await readVolume(paths[0]), image.grid)
  expect(
    voxels.every((value, at) => (mask.voxels[at] ? value >= image.voxels[at] : value === 0)),
  ).toBe(true)
  expect(Math.max(...voxels)).toBe(expected.original_stat_max)
})
