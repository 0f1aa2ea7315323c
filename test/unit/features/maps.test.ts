import { expect, test } from 'vitest'
import { featureMaps, mapNames } from '../../../main/engine/features/maps'
import { featureSettings } from '../../../main/engine/features/settings'
import { worldToIndex } from '../../../main/engine/image/geometry'
import { drawn, expectClose, measure } from '../../support/features'
import { generatedImage } from '../../support/generated-image'

const image = generatedImage([14, 12, 9], [1, 1, 2])
const inside = (x, y, z) => Math.hypot(x - 4, y - 6, z - 4) < 4.5
const mask = drawn(image.grid, Uint8Array, inside)

// With a fixed first edge, a window alone has the levels that it has within the region.
const common = {
  discretise: { width: 20, from: -40 },
  families: [
    { use: 'statistics', features: 'all' },
    { use: 'histogram', features: ['mean', 'mode', 'entropy'] },
    { use: 'glcm', features: ['contrast', 'corr', 'joint_entr', 'mcc'] },
    { use: 'glrlm', dimensions: '2D' },
    ...['glszm', 'ngtdm', 'ngldm'].map((use) => ({ use })),
  ],
}

test.each([
  { radius: 1, masked: true },
  { radius: 2, masked: false },
  { radius: 2, masked: true, plane: 'coronal' },
])('a map holds the features of the window around each voxel: %j', (maps) => {
  const images = [{}, { filter: { use: 'mean', supportVoxels: 3 } }]
  const found = [
    ...featureMaps({ image, mask }, featureSettings.parse({ ...common, images, maps })),
  ]
  const { size, originMm } = found[0].volume.grid
  const start = worldToIndex(image.grid, originMm).map(Math.round)
  for (const centre of [
    [0, 6, 4],
    [4, 6, 4],
    [7, 8, 5],
    [4, 5, 8],
  ]) {
    const reach = (axis) => (maps.plane && axis === 1 ? 0 : maps.radius)
    const window = drawn(
      image.grid,
      Uint8Array,
      (...at) =>
        at.every((n, axis) => Math.abs(n - centre[axis]) <= reach(axis)) &&
        (!maps.masked || inside(...at)),
    )
    const [x, y, z] = centre.map((n, axis) => n - start[axis])
    const at = x + size[0] * (y + size[1] * z)
    expectClose(
      Object.fromEntries(found.map(({ name, volume }) => [name, volume.voxels[at]])),
      measure({ image, mask: window }, { ...common, images }),
      1e-6,
    )
  }
})

test('outside the region a map has the chosen value, and shape has no map', () => {
  const families = [{ use: 'morphology' }, { use: 'statistics', features: ['mean'] }]
  const settings = featureSettings.parse({ families, maps: { outside: -7 } })
  expect(mapNames(settings)).toEqual(['original_stat_mean'])
  const [{ volume }] = featureMaps({ image, mask }, settings)
  expect(volume.voxels.filter((value) => value !== -7)).toHaveLength(
    mask.voxels.filter(Boolean).length,
  )
  expect(() => mapNames(featureSettings.parse({ families: families.slice(0, 1) }))).toThrow(
    'can be mapped',
  )
})
