import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { n4Settings } from '../../main/contract/preprocessing'
import { centreOfMassMm } from '../../main/engine/brain/centre'
import { leftOfMm } from '../../main/engine/brain/midline'
import { isStripped, shareOutline, strippedOutline } from '../../main/engine/brain/outline'
import { symmetryPlane } from '../../main/engine/brain/symmetry'
import { crop } from '../../main/engine/image/box'
import { dot, multiply } from '../../main/engine/image/geometry'
import { resampleNearest } from '../../main/engine/image/nearest'
import { orient } from '../../main/engine/image/orient'
import { logField } from '../../main/engine/intensity/bias-field'
import { thresholdMask, valuesWithin } from '../../main/engine/intensity/levels'
import {
  gridCentreMm,
  linearPart,
  moveGrid,
  movePoint,
  reachMm,
} from '../../main/engine/registration/transform'
import { warp } from '../../main/engine/registration/warp'
import { shrink } from '../../main/engine/registration/working-copy'
import { variance } from '../../main/engine/statistics/descriptive'
import { readVolume, writeVolume } from '../../main/formats/image'
import { estimateBias, fittingGrid } from '../../main/jobs/preprocessing/bias'
import { outlineBrain } from '../../main/jobs/preprocessing/brain'
import { readMask } from '../../main/jobs/preprocessing/masks'
import { copyToRegister, register } from '../../main/jobs/preprocessing/register'
import { resourcesPath } from '../../main/services/installation'
import { affineAbout, meanErrorMm, overlap, rescan, rigidAbout } from '../support/misalign'
import { noReferenceData, referencePath } from '../support/reference-data'
import { scratchFolder } from '../support/scratch'
import { testServices } from '../support/services'

const glioma = (patient, sequence) =>
  referencePath('glioma', patient, `${patient}_${sequence}.nii.gz`)
const rawHead = (name) => referencePath('raw_heads', name)

const brain1 = rawHead('brain1/brain1_image.nrrd')
const brain1Mask = rawHead('brain1/brain1_brainmask_mindgrab.nii.gz')
const swiss = rawHead('swiss_atlas/atlasImage.mha')
const swissMask = rawHead('swiss_atlas/atlasMask.mha')

describe.skipIf(noReferenceData)('registration', () => {
  it.each([
    ['rigid', 'Brats18_CBICA_ASV_1', rigidAbout, 0.5],
    ['affine', 'Brats18_TCIA10_628_1', affineAbout, 1],
  ])(
    'recovers a known %s move of an oblique 5 mm FLAIR',
    async (transform, patient, move, limitMm) => {
      const folder = scratchFolder()
      const fixedPath = glioma(patient, 't1ce')
      const fixed = await readVolume(fixedPath)
      const truth = move(fixed.grid, [20, -12, 15], [20, -15, 10])
      const [movingPath, outputPath] = ['moving.nii', 'out.nii'].map((name) => join(folder, name))
      const flair = await readVolume(glioma(patient, 'flair'))
      await writeVolume(movingPath, rescan(flair, truth, [1.2, 1.2, 5], [10, 5, -8]))
      const found = await testServices().invoke('preprocessing.register', {
        fixedPath,
        movingPath,
        outputPath,
        transform,
      })
      expect(meanErrorMm(fixed, found, [truth])).toBeLessThan(limitMm)
      const [moved, original] = [await readVolume(outputPath), flair].map(
        (image) => thresholdMask(image, 50).voxels,
      )
      expect(overlap(moved, original).dice).toBeGreaterThan(0.95)
    },
  )

  describe('of a coronal slab to a FLAIR that lacks the back of the brain', () => {
    const fitSlabAt = async (firstRow) => {
      const [t1ce, flair] = await Promise.all(
        ['t1ce', 'flair'].map((name) => readVolume(glioma('Brats18_2013_20_1', name))),
      )
      const slab = crop(t1ce, { start: [0, firstRow, 0], size: t1ce.grid.size.with(1, 30) })
      const [fixed, moving] = [slab, flair].map((image) => copyToRegister(image, 'scan'))
      const { transform, finding } = await register(fixed, moving, 'rigid')
      return { errorMm: reachMm(linearPart(transform), gridCentreMm(fixed.grid)), finding }
    }

    it('does not turn the slab to match the outline', async () => {
      // Mutual information alone is highest 10 mm away.
      const { errorMm, finding } = await fitSlabAt(80)
      expect(errorMm).toBeLessThan(3)
      expect(finding.concern).toBeLessThan(1)
    })

    it('reports a slab from the part that is missing', async () => {
      expect((await fitSlabAt(125)).finding.concern).toBeGreaterThanOrEqual(1)
    })
  })

  it('sees that scans are aligned already, though one covers only part of the brain', async () => {
    const [t1ce, flair] = await Promise.all(
      ['t1ce', 'flair'].map((name) => readVolume(glioma('Brats17_2013_0_1', name))),
    )
    expect(shareOutline(t1ce, flair)).toBe(true)
    const nudged = warp(
      t1ce,
      t1ce.grid,
      [rigidAbout(t1ce.grid, [0, 0, 0], [0, 1, 0])],
      'nearest',
      0,
    )
    expect(shareOutline(t1ce, nudged)).toBe(false)
  })
})

describe.skipIf(noReferenceData)('N4', () => {
  it('matches SimpleITK', async () => {
    // SimpleITK 2.5.5: Shrink by 4, 4, 1; 4 x 50 iterations; GetLogBiasFieldAsImage, by voxel offset.
    // prettier-ignore
    const expected = [
      [30811, -0.6002298], [61570, -0.3881573], [112793, -0.4641626], [268405, -0.197128],
      [411348, -0.1362796], [468353, -0.1140977], [742221, -0.189636], [750689, -0.2722444],
      [884674, -0.1233845], [931532, 0.0153583], [946759, -0.1574979], [1066853, -0.1108501],
      [1197730, -0.0451377], [1261195, 0.0221413], [1365122, -0.0314421], [1525156, 0.4176486],
    ]
    const image = await readVolume(brain1)
    const settings = { shrinkToMm: 3, levels: 4, iterations: 50 }
    const field = await estimateBias(image, await readMask(brain1Mask), settings, 'brain1')
    const { voxels } = logField(field, image.grid)
    for (const [at, value] of expected) expect(Math.abs(voxels[at] - value)).toBeLessThan(1e-5)
  })

  it.each([
    ['a file', (grid) => grid],
    ['a study', (grid) => fittingGrid(grid, n4Settings.parse({}).shrinkToMm)],
  ])('removes most of a known smooth field by default, for %s', async (_, fitted) => {
    const { grid, voxels } = shrink(await readVolume(rawHead('colin27/ch2.nii.gz')), 2)
    const brain = thresholdMask(
      shrink(await readMask(rawHead('colin27/ch2_brainmask.nii.gz')), 2),
      0.5,
    )
    const [width, height, depth] = grid.size
    const known = voxels.map((_, at) => {
      const [x, y, z] = [
        (at % width) / width,
        (Math.floor(at / width) % height) / height,
        at / width / height / depth,
      ]
      return 0.5 * x - 0.4 * z + 0.2 * Math.sin(5 * y)
    })
    const biased = { grid, voxels: voxels.map((value, at) => value * Math.exp(known[at])) }
    const [image, mask] = [biased, brain].map((volume) => resampleNearest(volume, fitted(grid)))
    const found = logField(await estimateBias(image, mask, n4Settings.parse({}), 'colin'), grid)
    const spread = (values) => Math.sqrt(variance(valuesWithin({ grid, voxels: values }, brain)))
    const left = spread(found.voxels.map((value, at) => value - known[at])) / spread(known)
    expect(left).toBeLessThan(0.3)
  })
})

describe.skipIf(noReferenceData)('skull stripping', () => {
  const strip = async (image) =>
    (await outlineBrain(image, { method: 'atlas' }, resourcesPath, 'head')).mask.voxels

  it('agrees with a manual mask of a 1 mm T1', async () => {
    const found = await strip(await readVolume(swiss))
    expect(overlap(found, (await readMask(swissMask)).voxels).dice).toBeGreaterThan(0.95)
  })

  it('agrees with MindGrab on a 6.5 mm post-contrast T1, and keeps its tumour', async () => {
    const found = await strip(await readVolume(brain1))
    expect(overlap(found, (await readMask(brain1Mask)).voxels).dice).toBeGreaterThan(0.94)
    const tumour = await readMask(rawHead('brain1/brain1_label.nrrd'))
    expect(overlap(found, tumour.voxels).kept).toBeGreaterThan(0.995)
  })

  it('copes with a synthetic tilted 5 mm FLAIR that has a large tumour at the surface', async () => {
    const [{ grid, voxels }, brain] = [await readVolume(swiss), await readMask(swissMask)]
    const [width, height] = grid.size
    const inBrain = valuesWithin({ grid, voxels }, brain).sort()
    const white = inBrain[Math.floor(0.8 * inBrain.length)]
    const tumour = brain.voxels.map((inside, at) => {
      const row = Math.floor(at / width)
      return Number(
        inside && Math.hypot((at % width) - 120, (row % height) - 80, row / height - 135) < 36,
      )
    })
    const contrast = (level) => (level < 0.4 ? 0.2 : level < 0.8 ? 1.15 : 0.9)
    const flair = Float32Array.from(voxels, (value, at) =>
      tumour[at] ? 2 : brain.voxels[at] ? contrast(value / white) : value / white,
    )
    const tilt = rigidAbout(grid, [-25, 8, -10])
    const scan = (values) => rescan({ grid, voxels: values }, tilt, [1.5, 1.5, 5])
    const found = await strip(scan(flair))
    const result = [brain.voxels, tumour].map((mask) =>
      overlap(found, thresholdMask(scan(mask), 0.5).voxels),
    )
    expect(result[0].dice).toBeGreaterThan(0.94)
    expect(result[1].kept).toBeGreaterThan(0.995)
  })

  // An evenly scaled atlas fits such a head best when it is the wrong way round and tipped over.
  it.for([0, 180])(
    'copes with a long, narrow head whose header turns it by %i°',
    async (degrees) => {
      const [head, brain] = [await readVolume(swiss), await readMask(swissMask)].map(orient)
      const spacingMm = head.grid.spacingMm.map((mm, axis) => mm * [0.9, 1.1, 0.95][axis])
      const grid = moveGrid({ ...head.grid, spacingMm }, [rigidAbout(head.grid, [10, 0, degrees])])
      const found = await strip({ grid, voxels: head.voxels })
      expect(overlap(found, brain.voxels).dice).toBeGreaterThan(0.95)
    },
  )

  it('knows which images are stripped already', async () => {
    const paths = [
      glioma('Brats18_TCIA10_637_1', 'flair'),
      rawHead('colin27/ch2.nii.gz'),
      referencePath('awkward/image.nii.gz'),
    ]
    const images = await Promise.all(paths.map((path) => readVolume(path)))
    expect(images.map(isStripped)).toEqual([true, false, false])
  })
})

describe.skipIf(noReferenceData)('the midline', () => {
  function expectPlane(found, truth, brain) {
    const degrees = (Math.acos(Math.min(1, dot(found.normal, truth.normal))) * 180) / Math.PI
    const centre = centreOfMassMm(brain)
    const mm = Math.abs(leftOfMm(found, centre) - leftOfMm(truth, centre))
    expect(degrees).toBeLessThan(2)
    expect(mm).toBeLessThan(2)
  }

  function tilted(plane, tilt) {
    const normal = multiply(tilt.matrix, plane.normal)
    return {
      normal,
      offsetMm: dot(
        normal,
        movePoint(
          tilt,
          plane.normal.map((n) => n * plane.offsetMm),
        ),
      ),
    }
  }

  it.each([
    [
      [10, 15, -20],
      [1.5, 1.5, 1.5],
    ],
    [
      [-15, -8, 12],
      [1.5, 1.5, 5],
    ],
  ])('is the stereotaxic plane x = 0 of a head tilted by %j', async (degrees, spacingMm) => {
    const image = await readVolume(rawHead('colin27/ch2.nii.gz'))
    const tilt = rigidAbout(image.grid, degrees, [12, -5, 8])
    const mask = await readMask(rawHead('colin27/ch2_brainmask.nii.gz'))
    const brain = thresholdMask(rescan(mask, tilt, spacingMm), 0.5)
    const found = symmetryPlane(rescan(image, tilt, spacingMm), brain)
    expectPlane(found, tilted({ normal: [1, 0, 0], offsetMm: 0 }, tilt), brain)
  })

  it('follows the tilt of a brain with a large tumour', async () => {
    const image = await readVolume(glioma('Brats18_2013_3_1', 'flair'))
    const tilt = rigidAbout(image.grid, [5, -18, 22], [9, 0, 0])
    const scan = rescan(image, tilt, [1.5, 1.5, 1.5])
    const upright = symmetryPlane(image, strippedOutline(image))
    expectPlane(
      symmetryPlane(scan, strippedOutline(scan)),
      tilted(upright, tilt),
      strippedOutline(scan),
    )
  })
})
