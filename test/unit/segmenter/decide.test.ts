import { expect, test } from 'vitest'
import { indexOf } from '../../../main/engine/editing/slices'
import { distance } from '../../../main/engine/editing/vectors'
import { closeHoles, findLesions } from '../../../main/engine/segmenter/decide'

const grid = {
  size: [41, 41, 41],
  spacingMm: [1, 1, 1],
  originMm: [-20, -20, -20],
  direction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
}
const at = (x, y, z) => x + 20 + 41 * (y + 20 + 41 * (z + 20))

/** Probabilities that depend on the distance from the centre. */
const rings = (probabilityAt) =>
  new Float32Array(41 ** 3).map((_, n) => probabilityAt(distance(indexOf(grid, n), [20, 20, 20])))

test('a doubtful margin joins a doubtful lesion, unless that would make it half as large again', () => {
  const holdsMargin = (inLesion, outerMm) => {
    const whole = rings((mm) => (mm < 12 ? inLesion : mm < outerMm ? 0.35 : 0))
    return findLesions(grid, whole, 250).mask.voxels[at(12, 0, 0)]
  }
  // Volumes go as the cube of the radius: a margin to 13 mm adds 27%, and one to 15 mm adds 95%.
  // With the first, the expected Dice is 0.95 for a sure lesion and 0.81 for a doubtful one.
  expect(holdsMargin(1, 13)).toBe(0)
  expect(holdsMargin(0.75, 13)).toBe(1)
  expect(holdsMargin(0.75, 15)).toBe(0)
})

test('doubt alone makes no lesion, however wide it is', () => {
  const doubtful = rings((mm) => (mm < 3 ? 0.5 : mm < 18 ? 0.4 : 0))
  const { mask, count } = findLesions(grid, doubtful, 250)
  expect([count, mask.voxels.includes(1)]).toEqual([0, false])
})

test('a hole is filled unless the segmenter is sure that it is not tumour', () => {
  const filled = (inHole) => {
    const whole = rings((mm) => (mm < 4 ? inHole : mm < 12 ? 1 : 0))
    const { mask } = findLesions(grid, whole, 250)
    expect(mask.voxels[at(0, 0, 0)]).toBe(0)
    closeHoles(mask, whole)
    return mask.voxels[at(0, 0, 0)]
  }
  expect(filled(0.2)).toBe(1)
  expect(filled(0.01)).toBe(0)
})
