import { expect, test } from 'vitest'
import { fromPyradiomics } from '../../../main/formats/feature-params/pyradiomics'
import { drawn, expectClose, measure } from '../../support/features'
import { generatedImage } from '../../support/generated-image'
import recorded from './pyradiomics-settings.json'

const { grid, voxels } = generatedImage([24, 22, 12], [0.8, 1.1, 2])
const images = {
  int16: { grid, voxels: Int16Array.from(voxels) },
  float32: { grid, voxels: Float32Array.from(voxels, (value) => value / 10) },
}

/** A ball with holes in it. */
const inside = (x, y, z) =>
  (x - 11) ** 2 + (y - 10) ** 2 + 6 * (z - 6) ** 2 < 60 && voxels[x + 24 * (y + 22 * z)] % 7 !== 0

const extract = (image, mask, file) =>
  measure({ image, mask }, fromPyradiomics(file, 'test').settings)

test.each(recorded.cases)(
  "$setting on $type gives PyRadiomics' values",
  ({ type, setting, values }) => {
    const found = extract(images[type], drawn(grid, Uint8Array, inside), {
      setting,
      featureClass: recorded.featureClass,
    })
    expectClose(Object.values(found), values, 1e-8)
  },
)

test("shape2D gives PyRadiomics' names and values", () => {
  const slice = drawn(grid, Uint8Array, (x, y, z) => z === 6 && inside(x, y, z))
  const found = extract(images.int16, slice, { featureClass: { shape2D: null } })
  expect(Object.keys(found)).toEqual(Object.keys(recorded.shape2D))
  expectClose(found, recorded.shape2D, 1e-8)
})

test('a smallest region is enforced', () => {
  const slice = drawn(grid, Uint8Array, (x, y, z) => z === 0 && x < 2 && y < 2)
  const limited = (setting) => () => extract(images.int16, slice, { setting })
  expect(limited({ minimumROISize: 3, minimumROIDimensions: 2 })).not.toThrow()
  expect(limited({ minimumROISize: 4 })).toThrow('4 voxels in 2 dimensions')
  expect(limited({ minimumROIDimensions: 3 })).toThrow('4 voxels in 2 dimensions')
})
