import { describe, expect, it } from 'vitest'
import { centreOfMassMm } from '../../../main/engine/brain/centre'
import { isStripped } from '../../../main/engine/brain/outline'
import { placeMask } from '../../../main/engine/image/place'
import { valuesWithin } from '../../../main/engine/intensity/levels'
import { inverse, moveGrid, translation } from '../../../main/engine/registration/transform'
import { warp } from '../../../main/engine/registration/warp'
import { correlation, mean, variance } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { overlap, rigidAbout } from '../../support/misalign'
import { bareFolder, brain, head, mapVoxels, otherContrast, stripped, tumour } from './exams'

const nod = rigidAbout(head.grid, [8, -4, 6], [9, -6, 5])
const displaced = ({ grid, voxels }, by = nod) => ({ grid: moveGrid(grid, [by]), voxels })
const inBrain = (image) => valuesWithin(image, brain)
const apartMm = (a, b) =>
  Math.hypot(...centreOfMassMm(a).map((mm, axis) => mm - centreOfMassMm(b)[axis]))

describe('preparing an exam', () => {
  it('tells a stripped brain from a head, whatever the contrast and the value of the background', () => {
    const rescaled = (image) => mapVoxels(image, (value) => value / 30 - 2)
    expect([stripped, otherContrast(stripped), rescaled(stripped)].map(isStripped)).toEqual([
      true,
      true,
      true,
    ])
    const slab = mapVoxels(head, (value, [, , z]) => (z > 0 && z < 50 ? value : 0))
    expect([head, rescaled(head), slab].map(isStripped)).toEqual([false, false, false])
  })

  it('passes aligned, stripped scans through untouched, and reads only those asked for', async () => {
    const { store, prepare, ran, mask } = bareFolder()
    const scans = [await store('flair', otherContrast(stripped)), await store('t1ce', stripped)]
    const unread = { ...scans[0], sequence: 't2', key: 'absent' }
    const exam = { scans: [...scans, unread], segmentation: await store(null, tumour) }
    const needs = { sequences: ['flair', 't1ce'], optional: ['t1'] }
    const plain = await prepare(exam, {}, needs)
    expect(plain).toMatchObject({
      reference: 't1ce',
      segmentationKey: exam.segmentation.key,
      brainKey: null,
    })
    expect(ran).not.toContain('preprocessing.findBrain')

    const automatic = { biasCorrection: { mode: 'auto' }, skullStripping: { mode: 'auto' } }
    const ready = await prepare(exam, automatic, needs)
    expect(ready.scans).toEqual(scans.map(({ sequence, key }) => ({ sequence, key })))
    expect(ready.notes).toContain('flair was not bias-corrected, as it arrived skull-stripped.')
    expect(overlap((await mask(ready.brainKey)).voxels, brain.voxels).dice).toBeGreaterThan(0.999)
  })

  it('moves a mask with the scan it was drawn on, remembers the work, and honours a correction', async () => {
    const { store, prepare, ran, mask, volume } = bareFolder()
    const flair = await store('flair', displaced(otherContrast(head)))
    const exam = {
      scans: [await store('t1ce', head), flair],
      segmentation: await store(null, displaced(tumour)),
    }
    const needs = { sequences: ['t1ce', 'flair'] }
    const ready = await prepare(exam, {}, needs)
    expect(overlap((await mask(ready.segmentationKey)).voxels, tumour.voxels).dice).toBe(1)
    expect(
      correlation(inBrain(await volume(ready.scans[1].key)), inBrain(otherContrast(head))),
    ).toBeGreaterThan(0.99)
    expect(ready.quality.find(({ measure }) => measure === 'alignment').concern).toBeLessThan(1)

    ran.length = 0
    expect(await prepare(exam, {}, needs)).toEqual(ready)
    const t1ceOnly = await prepare(exam, {}, { sequences: ['t1ce'] })
    expect(t1ceOnly.segmentationKey).toBe(ready.segmentationKey)
    expect(ran).toEqual([])

    const adjustment = { translationMm: [0, 8, 0], rotationDegrees: [0, 0, 0] }
    const adjusted = await prepare(
      { ...exam, scans: [exam.scans[0], { ...flair, adjustment }] },
      {},
      needs,
    )
    expect(
      apartMm(await mask(adjusted.segmentationKey), displaced(tumour, translation([0, 8, 0]))),
    ).toBeLessThan(0.01)
    expect(ran).not.toContain('preprocessing.align')
  })

  it('registers with elastix for release 0.1.0, and under a correction that was made to its result', async () => {
    const { store, prepare } = bareFolder()
    const [t1ce, flair] = [
      await store('t1ce', head),
      await store('flair', displaced(otherContrast(head))),
    ]
    const adjustment = { translationMm: [0, 8, 0], rotationDegrees: [0, 0, 0] }
    const engineOf = async (settings, correction = {}) => {
      const exam = { scans: [t1ce, { ...flair, ...correction }] }
      const { notes } = await prepare(exam, settings, { sequences: ['t1ce', 'flair'] })
      return /mutual information, (\w+)/.exec(notes.join())[1]
    }
    const firstRelease = { compatibility: '0.1.0' }
    expect(await engineOf({})).toBe('ITK')
    expect(await engineOf(firstRelease)).toBe('elastix')
    expect(await engineOf({}, { adjustment, adjustedAfter: 'elastix' })).toBe('elastix')
    expect(await engineOf(firstRelease, { adjustment, adjustedAfter: 'ITK' })).toBe('ITK')
  })

  it('honours a correction of the scan that a study takes as its reference', async () => {
    const { store, prepare, mask } = bareFolder()
    const adjustment = { translationMm: [0, 8, 0], rotationDegrees: [0, 0, 0] }
    const flair = { ...(await store('flair', otherContrast(head))), adjustment }
    const exam = {
      scans: [await store('t1ce', head), flair],
      segmentation: await store('t1ce', tumour),
    }
    const ready = await prepare(exam, { registration: { mode: 'never' } }, { sequences: ['flair'] })
    expect(ready.reference).toBe('flair')
    expect(
      apartMm(await mask(ready.segmentationKey), displaced(tumour, translation([0, -8, 0]))),
    ).toBeLessThan(0.01)
  })

  it('registers stripped scans that share a grid but not an outline', async () => {
    const { store, prepare, mask } = bareFolder()
    const shifted = (image) => warp(image, head.grid, [translation([4, 0, 0])], 'nearest', 0)
    const scans = [
      await store('t1ce', stripped),
      await store('flair', shifted(otherContrast(stripped))),
    ]
    const segmentation = await store('flair', shifted(tumour))
    const ready = await prepare({ scans, segmentation }, {}, { sequences: ['t1ce'] })
    expect(apartMm(await mask(ready.segmentationKey), tumour)).toBeLessThan(0.01)
  })

  it('strips to a supplied brain mask, keeps tumour outside it, and z-scores', async () => {
    const { store, prepare, mask, volume } = bareFolder()
    const clipped = mapVoxels(brain, (value, [x]) => (x < 40 ? value : 0))
    const exam = {
      scans: [await store('t1', head)],
      segmentation: await store(null, tumour),
      brain: await store(null, clipped),
    }
    const ready = await prepare(
      exam,
      { skullStripping: { mode: 'auto' }, standardisation: 'zscore' },
      { sequences: ['t1'] },
    )
    const kept = await mask(ready.brainKey)
    expect([...kept.voxels]).toEqual(
      [...clipped.voxels].map((value, at) => value || tumour.voxels[at]),
    )
    const scored = await volume(ready.scans[0].key)
    expect(mean(valuesWithin(scored, kept))).toBeCloseTo(0, 5)
    expect(variance(valuesWithin(scored, kept))).toBeCloseTo(1, 5)
    expect(new Set(scored.voxels.filter((_, at) => !kept.voxels[at])).size).toBe(1)
    expect(
      ready.quality.find(({ measure }) => measure === 'tumourOutsideBrain').concern,
    ).toBeGreaterThan(1)
  })

  it('corrects the motion of a series and keeps its voxels', async () => {
    const { store, prepare, series } = bareFolder()
    const frame = otherContrast(head)
    const jolt = rigidAbout(head.grid, [2, 0, -2], [3, 2, -2])
    const jolted = warp(
      mapVoxels(frame, (value) => 0.7 * value),
      head.grid,
      [inverse(jolt)],
      'cubic',
      0,
    )
    const fine = { ...head.grid, size: [90, 108, 45], spacingMm: [2, 2, 4] }
    const flair = await store('flair', warp(head, fine, [], 'linear', 0))
    const scans = [flair, await store('dsc', displaced(frame), displaced(jolted))]
    const segmentation = await store(null, warp(tumour, fine, [], 'nearest', 0))
    const ready = await prepare({ scans, segmentation }, {}, { sequences: ['dsc'] })
    expect(ready).toMatchObject({ reference: 'flair', grid: fine })
    const { grid, frames, secondsPerFrame } = await series(ready.scans[0].key)
    expect([grid.size, secondsPerFrame]).toEqual([head.grid.size, 1.5])
    expect(
      Buffer.compare(Buffer.from(frames[0].slice().buffer), Buffer.from(frame.voxels.buffer)),
    ).toBe(0)
    const drawn = { grid: tumour.grid, voxels: Uint8Array.from(tumour.voxels) }
    expect(overlap(placeMask(drawn, grid).mask.voxels, tumour.voxels).dice).toBeGreaterThan(0.99)
    const agreement = (voxels) =>
      correlation(valuesWithin({ voxels }, drawn), valuesWithin(frame, drawn))
    expect(agreement(jolted.voxels)).toBeLessThan(0.7)
    expect(agreement(frames[1])).toBeGreaterThan(0.93)
    expect(ready.quality.find(({ measure }) => measure === 'motion').value).toBeGreaterThan(4)
  })

  it('finds no motion in a bolus, and leaves the series as it is', async () => {
    const { store, prepare } = bareFolder()
    const random = new Random(3)
    const frames = [0, 0, 0.3, 0.6, 0.2].map((drop) =>
      mapVoxels(head, (value, _, at) => {
        const uptake = tumour.voxels[at] ? 1.5 : brain.voxels[at] * (value < 95 ? 1 : 0.4)
        return value * (1 - drop * uptake) + random.normal()
      }),
    )
    const dsc = await store('dsc', ...frames)
    const ready = await prepare({ scans: [dsc] }, {}, { sequences: ['dsc'] })
    expect(ready.scans[0].key).toBe(dsc.key)
    expect(ready.quality.find(({ measure }) => measure === 'motion').value).toBeLessThan(0.5)
  })

  it('bends a later exam on to the first, with its mask', async () => {
    const { store, prepare, mask } = bareFolder()
    const bump = (x, y, z) => 7 * Math.exp(-((x - 4.5) ** 2 + (y - 4.5) ** 2 + (z - 4.5) ** 2) / 2)
    const lattice = {
      size: [9, 9, 9],
      spacingMm: [30, 30, 30],
      originMm: [-105, -115, -115],
      direction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    }
    const points = Array.from({ length: 729 }, (_, at) =>
      bump(at % 9, Math.floor(at / 9) % 9, Math.floor(at / 81)),
    )
    const swelling = {
      kind: 'bspline',
      lattice,
      displacementsMm: [points.map((mm) => 2 * mm), points.map(() => 0), points],
    }
    const later = (image, interpolator) =>
      displaced(warp(image, head.grid, [swelling], interpolator, 0))
    const exam = {
      scans: [await store('t1', later(head, 'cubic'))],
      segmentation: await store(null, later(tumour, 'nearest')),
      baseline: { scans: [await store('t1', head)] },
    }
    const errorMm = async (betweenExams) => {
      const ready = await prepare(exam, { registration: { betweenExams } }, { sequences: ['t1'] })
      expect(ready.grid).toEqual(head.grid)
      return apartMm(await mask(ready.segmentationKey), tumour)
    }
    expect(await errorMm('rigid')).toBeGreaterThan(4)
    expect(await errorMm('bspline')).toBeLessThan(1)
  })
})
