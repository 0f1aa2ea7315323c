import fc from 'fast-check'
import { expect, test } from 'vitest'
import { drawn, expectClose, measure } from '../../support/features'
import { generatedImage, gridOf } from '../../support/generated-image'

function row(values) {
  const grid = gridOf([values.length, 1, 1])
  return {
    image: { grid, voxels: Float64Array.from(values) },
    mask: drawn(grid, Uint8Array, () => true),
  }
}

const valuesOf = (input, family, more = {}) =>
  Object.values(measure(input, { families: [family], ...more }))

test('percentiles equal those of a full sort, however skewed or tied the values are', () => {
  const warps = [(x) => x, (x) => Math.exp(x / 40), (x) => Math.round(x / 400), (x) => -1e-9 * x]
  const list = fc.array(fc.integer({ min: -999, max: 999 }), {
    minLength: 1,
    maxLength: 3000,
    size: 'max',
  })
  fc.assert(
    fc.property(list, fc.constantFrom(...warps), (draws, warp) => {
      const sorted = Float64Array.from(draws, warp).sort()
      const percentiles = [0, 2.5, 25, 50, 99, 100]
      const expected = percentiles.map((percent) => {
        const rank = ((sorted.length - 1) * percent) / 100
        const [low, high] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]]
        return low + (rank % 1) * (high - low)
      })
      expectClose(
        valuesOf(row(draws.map(warp)), { use: 'statistics', features: [], percentiles }),
        expected,
      )
    }),
    { seed: 5, numRuns: 40 },
  )
})

test('a mean, a standard deviation and an entropy over 100 bins, by hand', () => {
  const family = {
    use: 'statistics',
    features: ['mean', 'sd', 'entropy', 'median'],
    discretise: { bins: 100 },
  }
  expectClose(valuesOf(row([0, 0.5, 2, 100]), family), [25.625, Math.sqrt(1844.421875), 1.5, 1.25])
})

test("a percentile's area is the share of the histogram up to its level", () => {
  const family = {
    use: 'histogram',
    features: [],
    percentiles: [50],
    percentileAreas: [25, 50, 100],
  }
  expect(
    measure(row([1, 1, 1, 2, 2, 3, 3, 4]), { discretise: { width: 1 }, families: [family] }),
  ).toEqual({
    original_ih_p50: 2,
    original_ih_area_p25: 3 / 8,
    original_ih_area_p50: 5 / 8,
    original_ih_area_p100: 1,
  })
})

test("IBSI's bins start at the least value, and PyRadiomics' at a multiple of the width", () => {
  const levels = (more) =>
    valuesOf(row([-30, -10, 0, 19]), { use: 'histogram', features: ['mean', 'max'] }, more)
  expect(levels({ discretise: { width: 25 } })).toEqual([(1 + 1 + 2 + 2) / 4, 2])
  expect(levels({ discretise: { width: 25 }, convention: 'pyradiomics' })).toEqual([
    (1 + 2 + 3 + 3) / 4,
    3,
  ])
  expect(levels({ discretise: { width: 25 }, resegment: { range: [-100, null] } })).toEqual([
    (3 + 4 + 5 + 5) / 4,
    5,
  ])
})

test('the peaks average a sphere of 1 cm³, within the image and its known values', () => {
  // The sphere's radius is 6.2 mm, so it holds 13 voxels of a row.
  const values = Array.from({ length: 40 }, (_, x) => (x === 0 ? 70 : x >= 20 && x < 33 ? 20 : 0))
  values[25] = NaN
  expectClose(valuesOf(row(values), { use: 'localIntensity' }), [10, 20])
})

test.each([
  ['well inside the image', 9],
  ['at its edge', 2],
])('the peaks of a region %s equal the plain means of its spheres', (_, first) => {
  const image = generatedImage([21, 16, 12], [1, 1.5, 2.5])
  const inside = (x, y, z) => x >= first && x < first + 3 && y >= 6 && y < 9 && z >= 5 && z < 7
  const mask = drawn(image.grid, Uint8Array, inside)
  const places = Array.from(image.voxels, (value, at) => ({
    value,
    mm: [at % 21, 1.5 * (Math.floor(at / 21) % 16), 2.5 * Math.floor(at / (21 * 16))],
  }))
  const spheres = places
    .filter((_, at) => mask.voxels[at])
    .map(({ value, mm }) => {
      const near = places.filter(
        (other) =>
          (4 / 3) * Math.PI * Math.hypot(...mm.map((own, n) => own - other.mm[n])) ** 3 <= 1000,
      )
      return { value, mean: near.reduce((sum, other) => sum + other.value, 0) / near.length }
    })
    .sort((a, b) => b.value - a.value || b.mean - a.mean)
  expectClose(valuesOf({ image, mask }, { use: 'localIntensity' }), [
    spheres[0].mean,
    Math.max(...spheres.map(({ mean }) => mean)),
  ])
})
