import { expect, test } from 'vitest'
import { identityDirection } from '../../../main/engine/image/volume'
import { localCorrelation } from '../../../main/engine/registration/local-correlation'
import { translation } from '../../../main/engine/registration/transform'
import { Random } from '../../../main/engine/statistics/random'

const grid = {
  size: [41, 41, 41],
  spacingMm: [2, 2, 2],
  originMm: [0, 0, 0],
  direction: identityDirection,
}
const noise = (seed) => {
  const random = new Random(seed)
  return { grid, voxels: Float32Array.from({ length: 41 ** 3 }, () => random.uniform()) }
}
const fixed = noise('fixed')
const scoreOf = (moving, move = translation([0, 0, 0])) =>
  localCorrelation(fixed, moving, { sideMm: 10, count: 512 })(move)

// A squared correlation of 1, less the chance level of 0.1, with 14 degrees of freedom in 16 points.
const perfect = 0.9 * Math.sqrt(14 / 16)

test('a copy scores the same whichever way its contrast runs', () => {
  expect(scoreOf(fixed)).toBeCloseTo(perfect, 1)
  const inverted = { grid, voxels: fixed.voxels.map((level) => 1 - level) }
  expect(scoreOf(inverted)).toBeCloseTo(scoreOf(fixed), 5)
})

test('a quarter of the overlap gives half the score', () => {
  const quarter = { grid: { ...grid, size: [41, 41, 10] }, voxels: fixed.voxels }
  expect(scoreOf(quarter)).toBeCloseTo(perfect / 2, 1)
})

test('unrelated images score below chance, and images that do not meet score 0', () => {
  expect(scoreOf(noise('moving'))).toBeLessThan(0)
  expect(scoreOf(fixed, translation([200, 0, 0]))).toBe(0)
})
