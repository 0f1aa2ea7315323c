import { describe, expect, test } from 'vitest'
import { extractFeatures, extractRegions } from '../../../main/engine/features/extract'
import { featureNames } from '../../../main/engine/features/plan'
import { featureSettings } from '../../../main/engine/features/settings'
import { drawn, expectClose, measure } from '../../support/features'
import { generatedImage } from '../../support/generated-image'

const image = generatedImage([40, 36, 20], [1, 1, 2])
const { grid } = image
const ball = (cx, radius) =>
  drawn(grid, Uint8Array, (x, y, z) => Math.hypot(x - cx, y - 18, 2 * (z - 10)) < radius)
const [mask, other, brain, empty] = [ball(12, 7), ball(28, 5), ball(20, 17), ball(0, 0)]
const spread = [{ use: 'statistics', features: ['mean', 'sd'] }]
const extract = (input, settings = {}) => extractFeatures(input, featureSettings.parse(settings))

describe('z-scores', () => {
  test.each([
    ['region', mask],
    ['brain', brain],
    ['image', ball(20, 99)],
  ])('over the %s have mean 0 and the scale as their deviation', (over, within) => {
    const found = measure(
      { image, mask: within, brain },
      { normalise: { over, scale: 100 }, families: spread },
    )
    expectClose(Object.values(found), [0, 100])
  })

  test("of a response use that response's mean and deviation over the brain", () => {
    const filter = { use: 'log', sigmaMm: [2] }
    const of = (region, zScore) =>
      Object.values(
        measure({ image, mask: region, brain }, { images: [{ filter, zScore }], families: spread }),
      )
    const [[mean, sd], [brainMean, brainSd]] = [of(mask, false), of(brain, false)]
    expectClose(of(mask, true), [(mean - brainMean) / brainSd, sd / brainSd])
  })

  test('over the brain need a brain mask, and a flat image has none', () => {
    expect(() => extract({ image, mask }, { normalise: {} })).toThrow('need a brain mask')
    const flat = drawn(grid, Float64Array, () => 0.1)
    expect(() => extract({ image: flat, mask }, { normalise: { over: 'image' } })).toThrow(
      'one value throughout',
    )
  })
})

describe('several regions at once', () => {
  const images = [{}, { filter: { use: 'log', sigmaMm: [1.5] }, zScore: true }]
  test.each([
    { images },
    { images, resample: { spacingMm: 1.5 }, resegment: { sigma: 2 } },
    { normalise: { over: 'region' } },
    { normalise: { over: 'brain' }, resample: { spacingMm: 1.5 } },
  ])('give what each gives alone: %j', (given) => {
    const settings = featureSettings.parse(given)
    const [first, none, last] = extractRegions(
      { image, masks: [mask, empty, other], brain },
      settings,
    )
    expectClose(first.values, extractFeatures({ image, mask, brain }, settings).values, 1e-7)
    expectClose(last.values, extractFeatures({ image, mask: other, brain }, settings).values, 1e-7)
    expect(new Set(none.names.map((name) => none.reasons[name]))).toEqual(
      new Set(['the region is empty']),
    )
  })
})

describe('resampling', () => {
  test('only near the region gives what resampling everything gives', () => {
    const resample = { spacingMm: [0.7, 1.3, 0.9] }
    const images = [{}, { filter: { use: 'log', sigmaMm: [1] } }]
    const near = measure({ image, mask }, { resample, images })
    const whole = measure(
      { image, mask },
      { resample, images: [...images, { filter: { use: 'square' }, families: spread }] },
    )
    expectClose(Object.values(near), Object.values(whole).slice(0, -2), 1e-7)
  })

  test('that would not fit in memory is refused, and a region that it loses is missing', () => {
    expect(() => extract({ image, mask }, { resample: { spacingMm: 0.01 } })).toThrow(
      'Choose a coarser spacing',
    )
    const { reasons } = extract(
      { image, mask: ball(12, 1) },
      { resample: { spacingMm: 9 }, families: spread },
    )
    expect(reasons.original_stat_mean).toBe('resampling left no voxel of the region')
  })
})

test('re-segmentation changes the values, and the shape only on request', () => {
  const spiked = { grid, voxels: image.voxels.slice() }
  spiked.voxels[mask.voxels.indexOf(1)] = 1e6
  const families = [
    { use: 'morphology', features: ['vol_approx'] },
    { use: 'statistics', features: ['max'] },
  ]
  const of = (resegment) => Object.values(measure({ image: spiked, mask }, { resegment, families }))
  const [volume, max] = Object.values(measure({ image, mask }, { families }))
  expect(of(undefined)).toEqual([volume, 1e6])
  expect(of({ sigma: 3 })).toEqual([volume, max])
  expect(of({ sigma: 3, shape: true })).toEqual([volume - 2, max])
})

test('a bin width that leaves two grey levels is reported, and the default bins never do', () => {
  const normalise = { over: 'image' }
  const coarse = extract({ image, mask }, { normalise, discretise: { width: 25 } })
  expect(coarse.fewGreyLevels).toContain('only one or two grey levels in the image original')
  expect(coarse.notes).toContain(coarse.fewGreyLevels)
  expect(extract({ image, mask }, { normalise }).fewGreyLevels).toBeNull()
  expect(
    extract({ image, mask }, { normalise, discretise: { width: 25 }, families: spread })
      .fewGreyLevels,
  ).toBeNull()
})

test.each(['ibsi', 'pyradiomics'])(
  'every missing value has a reason of its own (%s)',
  (convention) => {
    const flat = drawn(grid, Int16Array, () => 0)
    for (const input of [
      { image, mask: ball(12, 1) },
      { image: flat, mask },
    ]) {
      const { names, values, reasons } = extract(input, { convention })
      expect(Object.keys(reasons)).toEqual(names.filter((_, n) => Number.isNaN(values[n])))
      expect(Object.values(reasons).filter((reason) => reason.includes('no finite value'))).toEqual(
        [],
      )
      expect(values.filter((value) => Math.abs(value) === Infinity)).toHaveLength(0)
    }
  },
)

describe('names', () => {
  const names = (settings) => featureNames(featureSettings.parse(settings))

  test('show the discretisation of a family that is listed with several', () => {
    const families = [8, 64].map((bins) => ({
      use: 'glcm',
      features: ['energy'],
      discretise: { bins },
    }))
    expect(names({ families })).toEqual([
      'original_cm_energy_3D_avg_fbn8',
      'original_cm_energy_3D_avg_fbn64',
    ])
  })

  test('are never repeated, and never none', () => {
    expect(() => names({ images: [{}, {}] })).toThrow('twice')
    expect(() => names({ families: [] })).toThrow('no feature')
  })
})
