import { expect, test } from 'vitest'
import { extractFeatures } from '../../../main/engine/features/extract'
import { Distribution } from '../../../main/engine/features/intensity/distribution'
import { featureSettings } from '../../../main/engine/features/settings'
import { centredGrid } from '../../support/ball-head'

const grid = centredGrid([8, 1, 1], [1, 1, 1])
const image = { grid, voxels: Float64Array.of(900, 0, 10, 50, 52, 58, 60, 80) }
const mask = { grid, voxels: Uint8Array.of(0, 0, 0, 1, 1, 1, 1, 0) }
const brain = { grid, voxels: Uint8Array.of(0, 1, 1, 1, 1, 1, 1, 1) }

function levelsOf(settings, within = brain) {
  const families = [{ use: 'histogram', features: ['min', 'max'] }]
  const parsed = featureSettings.parse({ families, ...settings })
  return [...extractFeatures({ image, mask, brain: within }, parsed).values]
}

test('grey levels span the region, the brain or the limits of re-segmentation', () => {
  expect(levelsOf({ discretise: { bins: 8 } })).toEqual([1, 8])
  // The brain runs from 0 to 80, in levels of 10.
  const discretise = { bins: 8, over: 'brain' }
  expect(levelsOf({ discretise })).toEqual([6, 7])
  expect(
    levelsOf({ discretise, normalise: { over: 'brain' }, resegment: { range: [null, 0.5] } }),
  ).toEqual([6, 6])
  // Squared, it runs to 6,400 in levels of 800, and the region from 2,500 to 3,600.
  expect(levelsOf({ discretise, images: [{ filter: { use: 'square' } }] })).toEqual([4, 5])
  // The region has a mean of 55 and an SD of 4.12, so six levels start at 42.6 and are 4.12 wide.
  const limited = { discretise: { bins: 6, over: 'resegmentation' }, resegment: { sigma: 3 } }
  expect(levelsOf(limited)).toEqual([2, 5])
  expect(() => levelsOf({ discretise }, null)).toThrow(/need a brain mask/)
})

test("a region outside the brain's range gets the outermost level", () => {
  const dark = { grid, voxels: Uint8Array.of(0, 1, 1, 0, 0, 0, 0, 0) }
  const bright = { grid, voxels: Uint8Array.of(1, 0, 0, 0, 0, 0, 0, 1) }
  const discretise = { bins: 8, over: 'brain' }
  expect([levelsOf({ discretise }, dark), levelsOf({ discretise }, bright)]).toEqual([
    [8, 8],
    [1, 1],
  ])
})

test('the edges decide a level, even where they are unevenly spaced', () => {
  const edge = (k) => Math.fround(1e6 + 0.3 * k)
  const edges = Array.from({ length: 39 }, (_, k) => edge(k + 1))
  const values = Float64Array.from({ length: 901 }, (_, n) => 1e6 - 1 + n / 64)
  const { levels } = new Distribution(values).levels(40, edge)
  const expected = Array.from(values, (value) => 1 + edges.filter((low) => value >= low).length)
  expect([...levels]).toEqual(expected)
})
