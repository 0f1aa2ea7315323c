import fc from 'fast-check'
import { expect, test } from 'vitest'
import { anyRegion, drawn, expectClose, measure } from '../../support/features'
import { gridOf } from '../../support/generated-image'
import { levelled, neighbourSteps } from '../../support/plain-texture'

const options = { seed: 3, numRuns: 25 }
const shape = (input, features, use = 'morphology') =>
  Object.values(measure(input, { families: [{ use, features }] }))
const ofMask = (grid, inside) => ({
  image: drawn(grid, Uint8Array, () => 1),
  mask: drawn(grid, Uint8Array, inside),
})
const distance = (a, b, spacing) =>
  Math.hypot(...a.map((value, axis) => (value - b[axis]) * spacing[axis]))

test("Moran's I and Geary's C equal their sums over all pairs", () => {
  fc.assert(
    fc.property(anyRegion, ({ image, mask }) => {
      const { voxels } = levelled(
        image.grid.size,
        Array.from(image.voxels, (value, at) => value * mask.voxels[at]),
      )
      const mean = voxels.reduce((sum, { level }) => sum + level, 0) / voxels.length
      let [weights, products, gaps, squares] = [0, 0, 0, 0]
      voxels.forEach((a, n) => {
        squares += (a.level - mean) ** 2
        for (const b of voxels.slice(0, n)) {
          const weight = 1 / distance(a.position, b.position, image.grid.spacingMm)
          weights += weight
          products += weight * (a.level - mean) * (b.level - mean)
          gaps += weight * (a.level - b.level) ** 2
        }
      })
      expectClose(shape({ image, mask }, ['moran_i', 'geary_c']), [
        (voxels.length * products) / (weights * squares),
        ((voxels.length - 1) * gaps) / (2 * weights * squares),
      ])
    }),
    options,
  )
})

test('diameters equal the greatest distance over all pairs of vertices', () => {
  const faces = neighbourSteps(1).filter((step) => step.filter(Boolean).length === 1)
  fc.assert(
    fc.property(anyRegion, ({ image, mask }) => {
      const { at, voxels } = levelled(mask.grid.size, mask.voxels)
      const move = (position, step, share) =>
        position.map((value, axis) => value + share * step[axis])
      const vertices = voxels.flatMap(({ position }) =>
        faces
          .filter((step) => !at(move(position, step, 1)))
          .map((step) => move(position, step, 0.5)),
      )
      const greatest = [0, 0, 0, 0]
      vertices.forEach((a, n) => {
        for (const b of vertices.slice(0, n)) {
          const mm = distance(a, b, mask.grid.spacingMm)
          for (let axis = 0; axis < 4; axis++)
            if (a[axis] === b[axis]) greatest[axis] = Math.max(greatest[axis], mm)
        }
      })
      expectClose(shape({ image, mask }, ['diam_yz', 'diam_xz', 'diam_xy', 'diam']), greatest)
    }),
    options,
  )
})

test('no enclosure is smaller than the mesh, or than the hull', () => {
  fc.assert(
    fc.property(anyRegion, (input) => {
      const [hull, box, aligned, ellipsoid] = shape(
        input,
        ['conv_hull', 'ombb', 'aabb', 'mvee'].map((id) => `vol_dens_${id}`),
      )
      expect(hull).toBeLessThanOrEqual(1 + 1e-9)
      expect(Math.max(box, aligned, ellipsoid)).toBeLessThan(hull)
      expect(Math.min(box, aligned, ellipsoid)).toBeGreaterThan(0)
    }),
    options,
  )
})

test('one voxel is an octahedron', () => {
  const found = shape(
    ofMask(gridOf([1, 1, 1], [2, 2, 2]), () => true),
    ['volume', 'area_mesh', 'diam', 'vol_dens_conv_hull', 'vol_dens_mvee'],
  )
  expectClose(found, [4 / 3, 4 * Math.sqrt(3), 2, 1, 1 / Math.PI], 1e-5)
})

test('a slanted brick nearly fills its oriented box, and an ellipsoid its ellipsoids', () => {
  const grid = gridOf([70, 70, 30])
  const slanted = (inside) =>
    ofMask(grid, (x, y, z) => inside(0.8 * x + 0.6 * y - 49, 0.8 * y - 0.6 * x - 7, z - 15))
  const brick = slanted((u, v, w) => Math.abs(u) < 28.1 && Math.abs(v) < 15.1 && Math.abs(w) < 10)
  const [oriented, aligned] = shape(brick, ['vol_dens_ombb', 'vol_dens_aabb'])
  expect(oriented).toBeGreaterThan(0.94)
  expect(aligned).toBeLessThan(0.5)
  const egg = slanted((u, v, w) => Math.hypot(u / 30, v / 20, w / 14) < 1)
  const [volume, least, major] = shape(egg, ['volume', 'vol_dens_mvee', 'pca_maj_axis'])
  expect(volume / ((4 / 3) * Math.PI * 30 * 20 * 14)).toBeCloseTo(1, 2)
  expect(least).toBeGreaterThan(0.92)
  expect(major / ((4 * 30) / Math.sqrt(5))).toBeCloseTo(1, 2)
})

test('a rectangle in one slice has its corners cut', () => {
  const grid = gridOf([8, 8, 3], [2, 1, 5])
  const features = ['area', 'area_approx', 'perimeter', 'diam']
  const rectangle = ofMask(grid, (x, y, z) => x < 5 && y < 3 && z === 1)
  expectClose(shape(rectangle, features, 'morphology2d'), [
    29,
    30,
    2 * 8 + 2 * 2 + 2 * Math.sqrt(5),
    Math.hypot(10, 2),
  ])
  expect(
    shape(
      ofMask(grid, () => true),
      ['area'],
      'morphology2d',
    ),
  ).toEqual([NaN])
})

test('the longest region allowed has its true diameter, and a longer one is refused', () => {
  const rod = (length) => ofMask(gridOf([length, 1, 1], [1, 1, 1]), () => true)
  expectClose(shape(rod(32_000), ['diam']), [32_000])
  expect(() => shape(rod(40_000), ['diam'])).toThrow(/limited to 32000 along an axis/)
})
