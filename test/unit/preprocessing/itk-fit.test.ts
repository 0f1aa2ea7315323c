import { expect, test } from 'vitest'
import { crop } from '../../../main/engine/image/box'
import { thresholdMask } from '../../../main/engine/intensity/levels'
import { isCutShort, unequalBrains } from '../../../main/engine/registration/coverage'
import { checkDetail } from '../../../main/engine/registration/slab-search'
import {
  about,
  gridCentreMm,
  linearPart,
  moveGrid,
  translation,
} from '../../../main/engine/registration/transform'
import { warp } from '../../../main/engine/registration/warp'
import { Random } from '../../../main/engine/statistics/random'
import { fitLinear, fitRigid, fitSpline } from '../../../main/jobs/preprocessing/itk-fit'
import { copyToRegister, register } from '../../../main/jobs/preprocessing/register'
import { affineAbout, meanErrorMm, rigidAbout } from '../../support/misalign'
import { head, mapVoxels, otherContrast, stripped } from './exams'

const [fixed, other] = [head, otherContrast(head)].map((image) => copyToRegister(image, 'head'))
const placed = ({ grid, voxels }, move) => ({ grid: moveGrid(grid, [move]), voxels })

test('a known move is found from a start that is well out, and the same on every run', async () => {
  const random = new Random('rigid fit')
  const upTo = (most) => [0, 1, 2].map(() => most * (2 * random.uniform() - 1))
  for (let trial = 0; trial < 3; trial++) {
    const truth = rigidAbout(head.grid, upTo(40), upTo(50))
    const start = linearPart([rigidAbout(head.grid, upTo(6), upTo(6)), truth])
    const found = await fitRigid(fixed, placed(other, truth), start)
    expect(meanErrorMm(fixed, [found], [truth])).toBeLessThan(0.1)
    if (trial === 0) expect(await fitRigid(fixed, placed(other, truth), start)).toEqual(found)
  }
})

test('a slab of four slices is placed', async () => {
  const { size } = other.grid
  const slab = crop(other, { start: [0, 0, size[2] >> 1], size: [size[0], size[1], 4] })
  const found = await fitRigid(fixed, slab, rigidAbout(head.grid, [1, -1, 2], [2, -2, 1]))
  expect(meanErrorMm(slab, [found], [])).toBeLessThan(0.3)
})

test('images that do not overlap are refused', async () => {
  await expect(fitRigid(fixed, other, translation([400, 0, 0]))).rejects.toThrow('overlap')
})

test('an affine fit does not stretch a brain that is cut short', async () => {
  const cutShort = mapVoxels(otherContrast(stripped), (value, [, y]) => (y < 40 ? value : 0))
  const [whole, part] = [stripped, cutShort].map((image) => copyToRegister(image, 'brain'))
  expect((await register(whole, part, 'rigid')).finding.concern).toBeLessThan(1)
  for (const pair of [
    [whole, part],
    [part, whole],
  ]) {
    const { transform, finding } = await register(...pair, 'affine')
    expect(meanErrorMm(part, transform, [])).toBeLessThan(0.5)
    expect(finding.summary).toContain('moved rigidly')
  }
})

test('a brain that is only smaller is not taken to be cut short', () => {
  const whole = copyToRegister(stripped, 'brain')
  const shrunk = about(
    'affine',
    [0.92, 0, 0, 0, 0.92, 0, 0, 0, 0.92],
    gridCentreMm(whole.grid),
    [0, 0, 0],
  )
  const { spacingMm } = whole.grid
  const grid = { ...moveGrid(whole.grid, [shrunk]), direction: whole.grid.direction }
  const smaller = { ...whole, grid: { ...grid, spacingMm: spacingMm.map((mm) => 0.92 * mm) } }
  const brains = unequalBrains(whole, smaller)
  expect(brains).toHaveLength(2)
  expect(isCutShort(brains, [])).toBe(false)
})

const slabOf = (image, first, slices) => {
  const [width, height] = image.grid.size
  return copyToRegister(
    crop(image, { start: [0, 0, first], size: [width, height, slices] }),
    'slab',
  )
}

test('the detail of a slab corrects a wrong fit, but noise does not move one', () => {
  const slab = slabOf(otherContrast(head), 14, 12)
  const [right, wrong] = [0, 6].map((shiftMm) => translation([shiftMm, 0, 0]))
  expect(meanErrorMm(slab, [checkDetail(slab, fixed, wrong, right)], [])).toBeLessThan(1)
  const random = new Random('noisy slab')
  const noise = { ...slab, voxels: slab.voxels.map(() => random.uniform()) }
  for (const shiftMm of [-12, -6, 6, 12])
    expect(checkDetail(noise, fixed, right, translation([shiftMm, 0, 0]))).toBe(right)
})

test('slabs that share two slices stay where their headers put them', async () => {
  // The coarse search alone slides one 30 mm over the other.
  const lower = slabOf(head, 10, 12)
  const { transform, finding } = await register(lower, slabOf(otherContrast(head), 20, 12), 'rigid')
  expect(meanErrorMm(lower, transform, [])).toBeLessThan(0.3)
  expect(finding.concern).toBeLessThan(1)
})

test('slabs that share nothing are reported', async () => {
  const upper = slabOf(otherContrast(head), 28, 8)
  const { finding } = await register(slabOf(head, 10, 8), upper, 'rigid')
  expect(finding.concern).toBeGreaterThanOrEqual(1)
})

test('a slab that fits in two places is left at the one in its header, and is reported', async () => {
  // Slices 18 to 25 of the head, twice over.
  const [width, height] = head.grid.size
  const { grid, voxels } = crop(head, { start: [0, 0, 18], size: [width, height, 8] })
  const twice = copyToRegister(
    { grid: { ...grid, size: [width, height, 16] }, voxels: Float32Array.of(...voxels, ...voxels) },
    'twice',
  )
  const slab = slabOf(otherContrast(head), 19, 6)
  for (const shiftMm of [0, 8 * grid.spacingMm[2]]) {
    const truth = translation([0, 0, shiftMm])
    const { transform, finding } = await register(twice, placed(slab, truth), 'rigid')
    expect(meanErrorMm(slab, transform, [])).toBeLessThan(1)
    expect(finding.value).toBeGreaterThan(0.05)
    expect(finding.concern).toBe(1)
    expect(finding.summary).toContain('more than one place')
  }
})

test('a slab whose header is far out is still placed in a whole head', async () => {
  const truth = translation([30, -20, 60])
  const slab = placed(slabOf(otherContrast(head), 20, 12), truth)
  const { transform, finding } = await register(fixed, slab, 'rigid')
  expect(meanErrorMm(fixed, transform, [truth])).toBeLessThan(0.5)
  expect(finding.concern).toBeLessThan(1)
})

test('a small field of view with a wrong header is found in any part of the head', async () => {
  const random = new Random('small fields')
  const { grid } = other
  const size = [90, 90, 32].map((mm, axis) => Math.round(mm / grid.spacingMm[axis]))
  for (let trial = 0; trial < 4; trial++) {
    const start = size.map((length, axis) => random.integer(grid.size[axis] - length))
    const part = crop(other, { start, size })
    const truth = translation([0, 1, 2].map(() => 160 * random.uniform() - 80))
    const { transform, finding } = await register(fixed, placed(part, truth), 'rigid')
    expect(meanErrorMm(part, transform, [truth])).toBeLessThan(1)
    expect(finding.concern).toBeLessThan(1)
  }
})

const level = { spacingMm: 2, pointCount: 15_000, bins: 32, lastStepMm: 0.1, maxEvaluations: 30 }
const still = translation([0, 0, 0])

test('an affine fit finds a known stretch and shear', async () => {
  const truth = affineAbout(head.grid, [3, -2, 2], [3, 2, -3])
  const levels = [6, 2].map((spacingMm) => ({ ...level, spacingMm, firstStepMm: 1 }))
  const found = await fitLinear('affine', fixed, placed(other, truth), still, levels)
  expect(meanErrorMm(fixed, [found], [truth])).toBeLessThan(0.2)
})

test('a B-spline fit finds most of a known deformation', async () => {
  const random = new Random('deformation')
  const originMm = gridCentreMm(fixed.grid).map((mm) => mm - 240)
  const truth = {
    kind: 'bspline',
    lattice: { ...fixed.grid, size: [7, 7, 7], spacingMm: [80, 80, 80], originMm },
    displacementsMm: [0, 1, 2].map(() => Array.from({ length: 343 }, () => 5 * random.normal())),
  }
  const bent = warp(fixed, fixed.grid, [truth], 'linear', 0)
  const found = await fitSpline(bent, other, still, { ...level, firstStepMm: 20 }, 45)
  const inHead = thresholdMask(bent, 0.3)
  expect(meanErrorMm(inHead, [], [truth])).toBeGreaterThan(2)
  expect(meanErrorMm(inHead, [found], [truth])).toBeLessThan(0.7)
})
