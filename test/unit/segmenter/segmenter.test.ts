import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { distance } from '../../../main/engine/editing/vectors'
import { dilate } from '../../../main/engine/image/morphology'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { permuteGrid } from '../../../main/engine/image/orient'
import { patientFolds, scoreExam } from '../../../main/engine/segmenter/training/cross-validate'
import { prepareHead } from '../../../main/engine/segmenter/head'
import { correctMask, startCorrection } from '../../../main/engine/segmenter/scribbles'
import { segment } from '../../../main/engine/segmenter/segment'
import { strokeIn } from '../../../main/engine/segmenter/scribbles/simulate-stroke'
import { trainSegmenter } from '../../../main/engine/segmenter/training/train'
import { hasSeen, trainingExam } from '../../../main/engine/segmenter/training/training-exam'
import { mean } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { readSegmenter, writeSegmenter } from '../../../main/formats/segmenter'
import { shippedSegmenterPath, shippedSequences } from '../../../main/formats/segmenter/shipped'
import { maskOf, sampled } from '../../support/ball-head'
import { overlap } from '../../support/misalign'
import { ringGrid as grid } from '../../support/ring-heads'
import { scratchFolder } from '../../support/scratch'

const resourcesPath = join(import.meta.dirname, '../../../resources')

/** A synthetic stripped brain with dark balls in it, each a centre and a radius in mm. */
function head(...balls) {
  const random = new Random(JSON.stringify(balls))
  const inBall = (point) => balls.some(([x, y, z, radius]) => distance(point, [x, y, z]) < radius)
  const adc = sampled(grid, (point) => {
    const [x, y, z] = point
    if (Math.hypot(x / 43, y / 50, z / 37) >= 1) return 0
    const folds = 100 * Math.sin(Math.abs(x) / 3) * Math.sin(y / 4) * Math.cos(z / 3)
    return (inBall(point) ? 500 : 1000) + folds + 30 * random.normal()
  })
  return { exam: { scans: { adc }, grid }, mask: sampled(grid, (point) => (inBall(point) ? 7 : 0)) }
}

const setup = { sequences: ['adc'], labels: [{ value: 7, name: 'infarct' }] }
const examOf = ({ exam, mask }, patient = 'new') => trainingExam(exam, mask, { ...setup, patient })
const options = { name: 'synthetic', seed: 1, effort: 0.15 }
let exams, segmenter

beforeAll(() => {
  const balls = [
    [18, -10, 4, 13],
    [-20, 12, -5, 10],
    [15, 20, 8, 8],
  ]
  exams = balls.map((ball, n) => examOf(head(ball), `P${n}`))
  segmenter = trainSegmenter(exams, options)
})

test('it learns any label on any sequence, keeps separate lesions, and finds none in a healthy head', () => {
  const { exam, mask } = head([-18, -20, 6, 11], [20, 15, -6, 8])
  const found = segment(segmenter, exam)
  expect(overlap(found.mask.voxels, mask.voxels).dice).toBeGreaterThan(0.9)
  expect(new Set(found.mask.voxels)).toEqual(new Set([0, 7]))
  expect(found.lesionCount).toBe(2)
  const healthy = segment(segmenter, head().exam)
  expect([healthy.lesionCount, healthy.mask.voxels.includes(7)]).toEqual([0, false])
})

test('the order of the axes, the units and a bias field hardly change what it sees', () => {
  const { exam } = head([18, 0, 0, 12])
  const { voxels } = exam.scans.adc
  const gap = (adc) => {
    const [own, other] = [exam.scans.adc, adc].map((scan) =>
      prepareHead({ grid, scans: { adc: scan } }, ['adc']),
    )
    const inBrain = Float32Array.from(own.scans.adc, (value, at) =>
      Math.abs(value - other.scans.adc[at]),
    )
    return mean(inBrain.filter((_, at) => own.brain[at])) / 16
  }
  expect(
    gap(resampleNearest(exam.scans.adc, permuteGrid(grid, [2, 0, 1], [-1, 1, -1]))),
  ).toBeLessThan(0.001)
  expect(
    gap({ grid, voxels: Float32Array.from(voxels, (value) => value / 1e6 - 3e-4) }),
  ).toBeLessThan(0.001)
  // The field runs from 0.8 to 1.2, which is several units of the normalised scan.
  const biased = Float32Array.from(
    voxels,
    (value, at) => value * (0.8 + (0.4 * at) / voxels.length),
  )
  expect(gap({ grid, voxels: biased })).toBeLessThan(0.15)
})

test('scans that cannot be segmented are refused, with the cause', () => {
  const { exam } = head([18, 0, 0, 12])
  const withScan = (adc) => () => segment(segmenter, { grid, scans: { adc } })
  const { adc } = exam.scans
  expect(() => segment(segmenter, { grid, scans: { t1: adc } })).toThrow('has no adc')
  expect(withScan({ grid, voxels: adc.voxels.map(() => 0) })).toThrow('is blank')
  expect(withScan({ grid, voxels: adc.voxels.map(Math.sign) })).toThrow('too uniform')
  expect(withScan({ ...adc, grid: { ...grid, spacingMm: [20, 20, 20] } })).toThrow('at most 300 mm')
  const elsewhere = { ...adc, grid: { ...grid, originMm: [500, 0, 0] } }
  expect(() =>
    segment(segmenter, { grid, scans: { adc: elsewhere }, brain: maskOf(grid, () => true) }),
  ).toThrow('less than a fifth')
  expect(() => trainSegmenter([examOf(head())], options)).toThrow('nothing to learn from')
})

test('training on top of another segmenter keeps what that one knew, and depends on the seed alone', () => {
  // So few steps teach a new network nothing.
  const brief = { name: 'on top', seed: 2, effort: 1e-5, base: segmenter }
  const adapted = trainSegmenter(exams.slice(0, 1), brief)
  const unseen = examOf(head([-15, 0, 10, 12]))
  expect(scoreExam(adapted, unseen).dice.whole).toBeGreaterThan(0.9)
  expect([hasSeen(adapted, exams[2]), hasSeen(adapted, unseen)]).toEqual([true, false])
  expect(trainSegmenter(exams.slice(0, 1), brief)).toEqual(adapted)
})

test('one stroke restores a lesion in 3D, and leaves the rest of the mask alone', () => {
  const { exam, mask } = head([-18, -20, 6, 11])
  const byHand = maskOf(grid, (point) => distance(point, [25, 25, 0]) < 4)
  const stroke = strokeIn({ grid, voxels: Uint8Array.from(mask.voxels, Math.sign) }, 2, 60)
  const correction = startCorrection(segmenter, exam)
  const { voxels } = correctMask(correction, byHand, [{ label: 7, voxels: stroke }])
  expect(stroke.length).toBeLessThan(15)
  expect(
    overlap(
      voxels.map((value) => Number(value === 7)),
      mask.voxels,
    ).dice,
  ).toBeGreaterThan(0.8)
  expect(
    overlap(
      voxels.map((value) => Number(value === 1)),
      byHand.voxels,
    ).dice,
  ).toBe(1)
})

test('a stroke on a rim that is too wide trims it in 3D, and keeps the lesions', () => {
  const { exam, mask } = head([-18, -20, 6, 11], [20, 15, -6, 8])
  const ball = maskOf(grid, (point) => distance(point, [-18, -20, 6]) < 11)
  const rim = dilate(ball, 2).voxels.map((value, at) => value - ball.voxels[at])
  const tooWide = { grid, voxels: rim.map((value, at) => mask.voxels[at] || 7 * value) }
  const stroke = strokeIn({ grid, voxels: rim }, 2, 60)
  const correction = startCorrection(segmenter, exam)
  const { voxels } = correctMask(correction, tooWide, [{ label: 0, voxels: stroke }])
  const keptShare = (isIn) => mean(voxels.filter((_, at) => isIn(at)).map(Math.sign))
  expect(keptShare((at) => rim[at])).toBeLessThan(0.5)
  expect(keptShare((at) => ball.voxels[at])).toBeGreaterThan(0.95)
  expect(keptShare((at) => mask.voxels[at] && !ball.voxels[at])).toBe(1)
})

test("folds keep a patient's exams together, and hold each out once", () => {
  const patients = ['a', 'b', 'a', 'c', 'd', 'b', 'a']
  const folds = patientFolds(patients, 3)
  expect(folds.flat().sort()).toEqual([...patients.keys()])
  expect(folds.flatMap((fold) => [...new Set(fold.map((n) => patients[n]))]).sort()).toEqual([
    'a',
    'b',
    'c',
    'd',
  ])
  expect(patientFolds(['a', 'a'], 3)).toEqual([])
})

test('a file gives back the very segmenter, and a damaged, newer or ill-fitting one is refused', async () => {
  const path = join(scratchFolder(), 'own.gyrus-segmenter')
  const fingerprint = await writeSegmenter(path, segmenter)
  expect(await readSegmenter(path)).toEqual({ path, fingerprint, segmenter })
  const text = readFileSync(path, 'utf8')
  expect(text).not.toMatch(/"P\d"/)
  for (const [changed, cause] of [
    [text.slice(0, -100), 'cut short'],
    [text.replace('infarct', 'abscess'), 'checksum'],
    [text.replace('"version":1', '"version":2'), 'newer Gyrus'],
    ['patient,flair', 'not a Gyrus segmenter'],
  ]) {
    writeFileSync(path, changed)
    await expect(readSegmenter(path)).rejects.toThrow(cause)
  }
  const locate = { ...segmenter.stages.locate, networks: [new Int16Array(4)] }
  await expect(
    writeSegmenter(path, { ...segmenter, stages: { ...segmenter.stages, locate } }),
  ).rejects.toThrow('do not fit')
})

test('each shipped segmenter opens, and has learned from 20 patients', async () => {
  for (const sequences of shippedSequences) {
    const shipped = await readSegmenter(shippedSegmenterPath(resourcesPath, ['t2', ...sequences]))
    expect(shipped.segmenter).toMatchObject({ sequences, training: { patientCount: 20 } })
    expect(shipped.segmenter.notice).toMatch(/research.*BraTS.*children/s)
  }
  expect(shippedSegmenterPath(resourcesPath, ['t1', 't2'])).toBeNull()
})
