import fc from 'fast-check'
import { describe, test } from 'vitest'
import { families } from '../../../main/engine/features/table'
import { boxGrid, uncrop } from '../../../main/engine/image/box'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { anyRegion, expectClose, measure } from '../../support/features'
import { orientationsOf } from '../../support/generated-image'

/** Diameters within planes of the voxel grid follow the grid by definition; the last two are slow. */
const left = /^diam_|ombb|mvee/
const everything = (skipped = '') =>
  families
    .filter(({ id }) => id !== skipped)
    .map(({ id, features }) => ({
      use: id,
      features: features.map((f) => f.id).filter((f) => !left.test(f)),
    }))

const keptApart = [
  { use: 'glcm', directions: 'apart', symmetric: false, features: ['joint_avg', 'contrast'] },
  { use: 'glrlm', directions: 'apart', dimensions: '2D', planes: ['axial', 'coronal', 'sagittal'] },
  { use: 'gldzm', dimensions: '2D', planes: ['sagittal'] },
]

const options = { seed: 11, numRuns: 48 }
const both = ({ image, mask }, change) => ({ image: change(image), mask: change(mask) })

describe('features do not change', () => {
  test('when the same scan is stored in another axis order or sense', () => {
    const settings = { families: [...everything(), ...keptApart] }
    let orientation = 0
    fc.assert(
      fc.property(anyRegion, (input) => {
        const grid = orientationsOf(input.image.grid)[orientation++ % 48]
        const stored = both(input, (volume) => resampleNearest(volume, grid))
        expectClose(measure(stored, settings), measure(input, settings), 1e-7)
      }),
      options,
    )
  })

  test('in 3D, when the anatomy itself is turned or mirrored', () => {
    const settings = { families: everything('morphology2d') }
    fc.assert(
      fc.property(anyRegion, fc.noBias(fc.nat(47)), (input, orientation) => {
        const grid = orientationsOf(input.image.grid)[orientation]
        const turned = both(input, (volume) => ({
          grid: { ...grid, direction: volume.grid.direction },
          voxels: resampleNearest(volume, grid).voxels,
        }))
        expectClose(measure(turned, settings), measure(input, settings), 1e-7)
      }),
      options,
    )
  })

  test.each(['ibsi', 'pyradiomics'])('under padding and translation (%s)', (convention) => {
    // The peaks' sphere reads the padding, as it should.
    const settings = { convention, families: everything('localIntensity') }
    const margin = fc.array(fc.nat(9), { minLength: 6, maxLength: 6 })
    fc.assert(
      fc.property(anyRegion, margin, (input, margins) => {
        const { grid } = input.image
        const start = margins.slice(3)
        const size = grid.size.map((length, axis) => length + start[axis] + margins[axis])
        const larger = boxGrid(grid, { start: [40, -7, 3], size })
        const padded = both(input, ({ voxels }) =>
          uncrop(voxels, { start, size: grid.size }, larger),
        )
        expectClose(measure(padded, settings), measure(input, settings), 1e-12)
      }),
      options,
    )
  })

  test('in texture, under a gain and an offset, with the default settings', () => {
    const settings = {
      families: ['histogram', 'ivh', 'glcm', 'glszm', 'ngtdm'].map((use) => ({ use })),
    }
    fc.assert(
      fc.property(anyRegion, ({ image, mask }) => {
        const scaled = {
          ...image,
          voxels: Float64Array.from(image.voxels, (value) => 8 * value - 500),
        }
        const [before, after] = [image, scaled].map((each) =>
          measure({ image: each, mask }, settings),
        )
        expectClose(after, before)
      }),
      options,
    )
  })
})
