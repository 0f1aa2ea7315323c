import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { locator } from '../../../main/engine/atlas/locate'
import { identityDirection } from '../../../main/engine/image/volume'
import { about, rotation } from '../../../main/engine/registration/transform'
import { axialDiameters } from '../../../main/engine/tumour/diameters'
import { lesionsOf } from '../../../main/engine/tumour/lesions'
import { rimThicknessMm } from '../../../main/engine/tumour/rim'
import { centredGrid, maskOf, sampled } from '../../support/ball-head'

const grids = {
  fine: centredGrid([56, 56, 48], [1, 1, 1]),
  'thick-sliced': centredGrid([70, 70, 11], [0.8, 0.8, 5]),
  oblique: centredGrid([56, 56, 26], [1, 1, 2], rotation([0.2, -0.15, 0.5])),
  'sagittally stored': centredGrid([56, 48, 56], [1, 1, 1], [0, 0, -1, 1, 0, 0, 0, -1, 0]),
}
const ball =
  (radiusMm, centre = [0.3, -0.2, 0.4]) =>
  (point) =>
    Math.hypot(...point.map((mm, axis) => mm - centre[axis])) <= radiusMm
const diametersOf = (mask) => axialDiameters(lesionsOf(mask, 0.1)[0].mask)

describe.each(Object.entries(grids))('on a %s grid', (_, grid) => {
  test('a ball has its diameter both ways', () => {
    const { longestMm, perpendicularMm } = diametersOf(maskOf(grid, ball(15)))
    for (const mm of [longestMm, perpendicularMm]) expect(Math.abs(mm - 30)).toBeLessThan(0.7)
  })

  test.each([3, 6, 20])('a rim of %i mm has that thickness', (thicknessMm) => {
    const [outer, inner] = [ball(20), ball(20 - thicknessMm)]
    const rim = maskOf(grid, (point) => outer(point) && !inner(point))
    expect(Math.abs(rimThicknessMm(rim, maskOf(grid, inner)) / thicknessMm - 1)).toBeLessThan(0.07)
  })
})

test('an ellipse at any angle has its two axes, to within a voxel', () => {
  const grid = centredGrid([60, 60, 3], [1, 1, 5])
  const length = fc.double({ min: 6, max: 16, noNaN: true })
  const property = fc.property(length, fc.integer({ min: 0, max: 179 }), (minor, degrees) => {
    const [major, cos, sin] = [1.6 * minor, Math.cos(degrees / 57.3), Math.sin(degrees / 57.3)]
    const found = diametersOf(
      maskOf(
        grid,
        ([x, y]) => Math.hypot((x * cos + y * sin) / major, (y * cos - x * sin) / minor) <= 1,
      ),
    )
    expect(Math.abs(found.longestMm - 2 * major)).toBeLessThan(1)
    expect(Math.abs(found.perpendicularMm - 2 * minor)).toBeLessThan(1)
  })
  fc.assert(property, { seed: 1, numRuns: 25 })
})

test('lesions are listed by size, and specks are not counted', () => {
  const balls = [ball(4, [-18, 0, 0]), ball(8, [10, 0, 0]), ball(1.5, [0, 20, 0])]
  const mask = maskOf(grids.fine, (point) => balls.some((holds) => holds(point)))
  const countOf = (holds) => maskOf(grids.fine, holds).voxels.reduce((a, b) => a + b, 0)
  expect(lesionsOf(mask, 0.1).map(({ volumeMl }) => volumeMl)).toEqual(
    [balls[1], balls[0]].map((holds) => countOf(holds) / 1000),
  )
})

test("distances are in the patient's millimetres, and the side follows the atlas's midline", () => {
  // In this atlas the ventricle ends at x = 10, and the cortex begins at x = 60.
  const atlasGrid = centredGrid([70, 20, 20], [2, 2, 2])
  const atlas = {
    structures: sampled(atlasGrid, ([, y]) => (y < 0 ? 0 : 2)),
    tissues: sampled(atlasGrid, ([x]) => (Math.abs(x) < 10 ? 2 : Math.abs(x) > 60 ? 1 : 0)),
  }
  // The head is smaller by a fifth, and lies 20 mm to the right: those edges are at -12 and 28.
  const scale = identityDirection.map((entry) => 1.25 * entry)
  const locate = locator(atlas, about('affine', scale, [-20, 0, 0], [20, 0, 0]))
  for (const grid of Object.values(grids)) {
    const place = locate(maskOf(grid, ball(8, [6, -4, 0])))
    expect(Math.abs(place.ventricleDistanceMm - 10)).toBeLessThan(1)
    expect(Math.abs(place.cortexDistanceMm - 14)).toBeLessThan(1)
    expect(place).toMatchObject({ side: 'left', leftShare: 1, chiefStructure: 0 })
    // A cap of half a ball's radius holds 5/32 of it.
    expect(place.shares[2]).toBeCloseTo(5 / 32, 1)
  }
  const sideOf = (...balls) =>
    locate(maskOf(grids.fine, (point) => balls.some((holds) => holds(point)))).side
  expect(sideOf(ball(6, [-19, 0, 0]))).toBe('both')
  expect(sideOf(ball(6, [-16, 0, 0]))).toBe('left')
  expect(sideOf(ball(3, [-24, 0, 0]))).toBe('right')
  expect(sideOf(ball(6), ball(3, [-25, 0, 0]))).toBe('both')
})
