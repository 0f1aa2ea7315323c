import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { preprocessingSettings } from '../../../main/contract/preprocessing'
import { boundingBox, crop } from '../../../main/engine/image/box'
import { countLabels } from '../../../main/engine/image/labels'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { readVolume } from '../../../main/formats/image'
import { encodeNifti } from '../../../main/formats/image/write-nifti'
import { readSegmentation } from '../../../main/formats/segmentation'
import { stageExam } from '../../../main/services/preprocessing/prepare-exam'
import { emptyWorkspace } from '../../support/cohort'
import { gridOf, orientationsOf } from '../../support/generated-image'
import { refusal } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

const grid = gridOf([12, 12, 12], [0.5, 0.5, 2], [-3, 4, 10])
const shifted = (...mm) => ({ ...grid, originMm: grid.originMm.map((at, axis) => at + mm[axis]) })
const isLesion = (at) =>
  [at % 12, Math.floor(at / 12) % 12, Math.floor(at / 144)].every((i) => i >= 3 && i < 7)
const lesion = Uint8Array.from({ length: 12 ** 3 }, (_, at) => Number(isLesion(at)))
const intensities = Float32Array.from(lesion, (inside) => 100 + 100 * inside)

const bytesOf = ({ grid, voxels }) =>
  Buffer.from(encodeNifti({ grid, frames: [voxels], secondsPerFrame: null }))

function saved(name, contents) {
  const path = join(scratchFolder(), name)
  writeFileSync(path, contents)
  return path
}

/** A NIfTI file, with an "aligned" sform of its own if one is given. */
function nifti(volume, sform?) {
  const bytes = bytesOf(volume)
  if (sform) bytesOf({ ...volume, grid: sform }).copy(bytes, 280, 280, 328)
  if (sform) bytes.writeInt16LE(2, 254)
  return saved('CANARY.nii', bytes)
}

async function meanOf(imagePath, maskPath, maskPlacement?, setting = '') {
  const paramsPath = saved('p.yaml', `setting: {${setting}}\nfeatureClass: {firstorder: [Mean]}`)
  const { text } = await testServices().invoke('features.extract', {
    imagePath,
    maskPath,
    maskPlacement,
    paramsPath,
  })
  expect(text).not.toContain('CANARY')
  return Number(text.trim().split('\n')[1])
}

const maskOn = (other) => nifti({ grid: other, voxels: lesion })

describe("a mask with the image's voxels and another header", () => {
  const image = () => nifti({ grid, voxels: intensities })

  test.each([
    ['whole voxels away', shifted(1, 0, 0)],
    ['half a voxel away, less its rounding', shifted(0.24999, 0, 0)],
    ['a voxel and a half away', shifted(0, 0, 3)],
    ['with no geometry', gridOf(grid.size, [1, 1, 1], [0, 0, 0])],
    ['mirrored about its origin', { ...grid, direction: [-1, 0, 0, 0, -1, 0, 0, 0, 1] }],
  ])('is a question where it is %s', async (_, other) => {
    expect(await refusal(meanOf(image(), maskOn(other)))).toMatch(
      /covers x.*\[maskPlacement=voxels\] \[maskPlacement=world\]/,
    )
    expect(await meanOf(image(), maskOn(other), 'voxels')).toBe(200)
  })

  test('is placed by its header when told', async () => {
    expect(await meanOf(image(), maskOn(shifted(1, 0, 0)), 'world')).toBe(150)
  })

  test('is no question where only its axes are in another order, whatever the answer for others', async () => {
    const turned = nifti(resampleNearest({ grid, voxels: lesion }, orientationsOf(grid)[29]))
    for (const answer of [undefined, 'voxels'])
      expect(await meanOf(image(), turned, answer)).toBe(200)
  })

  test.each([252, 254])('is no question where it has only one form (code %i is 0)', async (at) => {
    const bytes = bytesOf({ grid: shifted(0.1, 0, 0), voxels: lesion })
    bytes.writeInt16LE(0, at)
    expect(await meanOf(image(), saved('mask.nii', bytes))).toBe(200)
  })

  test("follows PyRadiomics' correctMask and geometryTolerance", async () => {
    const [far, near] = [maskOn(shifted(1, 0, 0)), maskOn(shifted(0.001, 0, 0))]
    expect(await meanOf(image(), far, undefined, 'correctMask: true')).toBe(150)
    expect(await meanOf(image(), far, undefined, 'geometryTolerance: 2.5')).toBe(200)
    expect(await meanOf(image(), near, undefined, 'geometryTolerance: 0.01')).toBe(200)
    await expect(meanOf(image(), near, undefined, 'geometryTolerance: 0.0001')).rejects.toThrow(
      /geometryTolerance/,
    )
    await expect(
      meanOf(image(), maskOn(shifted(0.1, 0, 0)), undefined, 'correctMask: false'),
    ).rejects.toThrow(/correctMask/)
  })
})

describe('where qform and sform differ', () => {
  const cropped = (other) =>
    nifti(crop({ grid: other, voxels: lesion }, boundingBox({ grid, voxels: lesion })))

  test('the form that the mask shares is used, be it of the image or of the mask', async () => {
    const sform = shifted(1, -1, 2)
    const image = nifti({ grid, voxels: intensities }, sform)
    expect(await meanOf(image, maskOn(sform))).toBe(200)
    expect(await meanOf(image, maskOn(grid))).toBe(200)
    expect(
      await meanOf(
        nifti({ grid: sform, voxels: intensities }),
        nifti({ grid, voxels: lesion }, sform),
      ),
    ).toBe(200)
  })

  test('a cropped mask goes by the form whose voxel centres it has, and else is a question', async () => {
    const [partly, wholly] = [shifted(1.2, 0, 0), shifted(1, 0, 0)]
    expect(await meanOf(nifti({ grid, voxels: intensities }, partly), cropped(partly))).toBe(200)
    const image = nifti({ grid, voxels: intensities }, wholly)
    expect(await refusal(meanOf(image, cropped(wholly)))).toMatch(/=qform.*=sform/)
    expect(await meanOf(image, cropped(wholly), 'sform')).toBe(200)
    expect(await meanOf(image, cropped(wholly), 'qform')).toBe(150)
  })
})

describe('a mask saved as bytes with a slope', () => {
  const sloped = (stored, slope) => {
    const bytes = bytesOf({ grid: gridOf([4, 1, 1], [1, 1, 1]), voxels: Uint8Array.from(stored) })
    bytes.writeFloatLE(slope, 112)
    return readSegmentation(saved('mask.nii', bytes))
  }

  test('has whole labels, whether they were rounded or cut', async () => {
    for (const stored of [
      [0, 64, 128, 255],
      [0, 63, 127, 255],
    ])
      expect(countLabels(await sloped(stored, 4 / 255)).map(({ value }) => value)).toEqual([
        1, 2, 4,
      ])
  })

  test('is still refused if it holds probabilities', () =>
    expect(sloped([0, 128, 200, 255], 1 / 255)).rejects.toThrow(/probability/))
})

test.each([
  ['spacings: 2 2 4\naxis mins: 10 20 30\ncenters: node node node', [2, 2, 4], [10, 20, 30]],
  ['spacings: 2 2 4\naxis mins: 10 20 30', [2, 2, 4], [11, 21, 32]],
  ['axismins: 0 0 0\naxismaxs: 4 2 6\ncenterings: cell node cell', [2, 2, 3], [1, 0, 1.5]],
  ['spacings: 500 0.1 2\nunits: "um" "cm" ""', [0.5, 1, 2], [0, 0, 0]],
  [
    'space: LPS\nspace directions: (1,0,0) (0,1,0) (0,0,0.5)\nspace units: "mm" "mm" "cm"\nspace origin: (1,2,3)',
    [1, 1, 5],
    [1, 2, 30],
  ],
])("NRRD's geometry is read from each axis (%#)", async (fields, spacingMm, originMm) => {
  const header = `NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n${fields}\n\n12345678`
  expect((await readVolume(saved('a.nrrd', header))).grid).toMatchObject({ spacingMm, originMm })
})

describe('an import', () => {
  async function importing(scan, mask, maskPlacement?) {
    const { invoke, importText } = await emptyWorkspace()
    await importText(`patient,flair,mask\nP1,${scan},${mask}\n`, { maskPlacement })
    const [{ id }] = (await invoke('cohorts.listing', {})).rows
    const [{ segmentations }] = (await invoke('cohorts.patient', { patientId: id })).exams
    return segmentations[0].summary.grid
  }

  test('asks about a mask with another origin, and stores it where the answer puts it', async () => {
    const [scan, mask] = [nifti({ grid, voxels: intensities }), maskOn(shifted(1, 0, 0))]
    await expect(importing(scan, mask)).rejects.toThrow(/by its header it lies elsewhere/)
    for (const answer of ['voxels', 'world'])
      expect(await importing(scan, mask, answer)).toEqual(grid)
  })

  test("moves a mask that has its scan's sform to where the scan is stored", async () => {
    const sform = shifted(1, -1, 2)
    expect(await importing(nifti({ grid, voxels: intensities }, sform), maskOn(sform))).toEqual(
      grid,
    )
  })

  test('that could not compare a mask with its scan leaves the refusal to the run', async () => {
    const exam = {
      scans: [{ sequence: 'flair', key: 'scan', grid, frames: 1 }],
      segmentation: { key: 'mask', grid: shifted(1, 0, 0), sequence: null },
    }
    const settings = preprocessingSettings.parse({})
    expect(await refusal(stageExam({}, {}, exam, settings, { sequences: ['flair'] }))).toMatch(
      /elsewhere.*maskPlacement/,
    )
  })
})
