import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { anyRegion, drawn, expectClose, measure } from '../../support/features'
import { generatedImage, gridOf } from '../../support/generated-image'
import {
  levelled,
  neighbourSteps,
  plainDependences,
  plainDepth,
  plainGlcm,
  plainNgtdm,
  plainRuns,
  plainSizes,
  plainZones,
} from '../../support/plain-texture'

const asLevels = { width: 1, from: 1 }
const valuesOf = (input, family) =>
  Object.values(measure(input, { discretise: asLevels, families: [family] }))
const plain = ({ image, mask }) =>
  levelled(
    image.grid.size,
    Array.from(image.voxels, (value, at) => value * mask.voxels[at]),
  )

/** The volume, or the pooled slices of a plane, with the voxel axis that is then held still. */
const anyView = fc.constantFrom(
  [{ dimensions: '3D' }, -1],
  ...['sagittal', 'coronal', 'axial'].map((plane, axis) => [
    { dimensions: '2.5D', planes: [plane] },
    axis,
  ]),
)

function largeRegion(levels) {
  const grid = gridOf([26, 20, 18])
  const noise = generatedImage(grid.size).voxels
  return {
    image: { grid, voxels: noise.map((value) => 1 + ((value + 20) % levels)) },
    mask: drawn(grid, Uint8Array, (x, y, z) => (x + y * z) % 11 > 0),
  }
}

const check = (more, predicate) =>
  fc.assert(fc.property(anyRegion, anyView, more, predicate), { seed: 7, numRuns: 60 })

describe('the kernels agree with the plain definitions', () => {
  test('co-occurrences along any offset, one way or both', () => {
    const offset = fc.constantFrom(...neighbourSteps(2))
    check(fc.tuple(offset, fc.boolean()), (input, _, [step, symmetric]) => {
      const image = plain(input)
      const levels = new Set(image.voxels.map(({ level }) => level))
      const expected = plainGlcm(
        image,
        symmetric ? [step, step.map((n) => -n)] : [step],
        Math.max(...levels),
      )
      const features = expected ? Object.keys(expected) : ['contrast']
      const mcc = levels.size > 1 ? expected?.mcc() : NaN
      expectClose(
        valuesOf(input, { use: 'glcm', features, offsets: [step], symmetric }),
        expected ? Object.values({ ...expected, mcc }) : [NaN],
        1e-7,
      )
    })
  })

  test('runs, merged over directions', () => {
    check(fc.constant(null), (input, [view, axis]) => {
      const image = plain(input)
      const steps = neighbourSteps(1, axis).filter((_, n, all) => n < all.length / 2)
      const runs = steps.flatMap((step) => plainRuns(image, step))
      expectClose(
        valuesOf(input, { use: 'glrlm', directions: 'merged', ...view }),
        plainSizes(runs, image.voxels.length * steps.length),
      )
    })
  })

  test('zones, by size and by distance', () => {
    check(fc.constant(null), (input, [view, axis]) => {
      const image = plain(input)
      const zones = plainZones(image, neighbourSteps(1, axis))
      const byDepth = zones.map(({ i, members }) => ({
        i,
        j: Math.min(...members.map((member) => plainDepth(image, member, axis))),
      }))
      expectClose(
        valuesOf(input, { use: 'glszm', ...view }),
        plainSizes(zones, image.voxels.length),
      )
      expectClose(
        valuesOf(input, { use: 'gldzm', ...view }),
        plainSizes(byDepth, image.voxels.length),
      )
    })
  })

  // From seven directions share an increment with 1 level down to two with 15, and none do with 16.
  test.each([1, 2, 3, 4, 7, 11, 15, 16])(
    'directions counted together, with %i levels',
    (levels) => {
      const input = largeRegion(levels)
      const image = plain(input)
      const offsets = neighbourSteps(1).slice(0, 13)
      const features = ['joint_avg', 'contrast', 'joint_entr', 'auto_corr']
      const each = offsets.map((step) => plainGlcm(image, [step], levels))
      expectClose(
        valuesOf(input, { use: 'glcm', features, offsets, symmetric: false }),
        features.map((id) => each.reduce((sum, own) => sum + own[id] / offsets.length, 0)),
      )
    },
  )

  // With few levels, each lane counts in a table of its own.
  test.each([3, 8, 9])('a region that is large beside its matrices of %i levels', (levels) => {
    const input = largeRegion(levels)
    const image = plain(input)
    const { mcc: _, ...expected } = plainGlcm(image, [[1, -1, 1]], levels)
    const pairs = { use: 'glcm', offsets: [[1, -1, 1]], symmetric: false }
    expectClose(
      valuesOf(input, { ...pairs, features: Object.keys(expected) }),
      Object.values(expected),
    )
    expectClose(
      valuesOf(input, { use: 'ngldm' }).slice(0, 16),
      plainSizes(plainDependences(image, neighbourSteps(1), 0), image.voxels.length),
    )
    expectClose(
      valuesOf(input, { use: 'glszm' }),
      plainSizes(plainZones(image, neighbourSteps(1)), image.voxels.length),
    )
  })

  test('runs whose table of lengths by levels is too large for 16 bits', () => {
    const grid = gridOf([40, 4, 3])
    const input = {
      image: drawn(grid, Int16Array, (x, y) => (y === 1 ? 4000 : 1 + 300 * ((x >> 2) % 7))),
      mask: drawn(grid, Uint8Array, (x, y, z) => (x + y + z) % 31 > 0),
    }
    const image = plain(input)
    const steps = neighbourSteps(1).slice(0, 13)
    const runs = steps.flatMap((step) => plainRuns(image, step))
    expectClose(
      valuesOf(input, { use: 'glrlm', directions: 'merged' }),
      plainSizes(runs, image.voxels.length * steps.length),
    )
  })

  test('dependences and tone differences', () => {
    check(
      fc.tuple(fc.constantFrom([1], [1, 2]), fc.nat(3)),
      (input, [view, axis], [neighbours, coarseness]) => {
        const image = plain(input)
        const steps = neighbourSteps(neighbours.length, axis)
        expectClose(
          valuesOf(input, { use: 'ngldm', neighbours, coarseness, ...view }).slice(0, 16),
          plainSizes(plainDependences(image, steps, coarseness), image.voxels.length),
        )
        expectClose(
          valuesOf(input, { use: 'ngtdm', neighbours, ...view }),
          plainNgtdm(image, steps),
        )
      },
    )
  })
})

describe('directions, distances and planes', () => {
  const grid = gridOf([9, 8, 7])
  const whole = drawn(grid, Uint8Array, () => true)
  // The level rises by 1 to the left, 2 to the back and 4 to the head.
  const ramp = { image: drawn(grid, Int16Array, (x, y, z) => 1 + x + 2 * y + 4 * z), mask: whole }
  const differences = (params) =>
    measure(ramp, {
      discretise: asLevels,
      families: [{ use: 'glcm', features: ['diff_avg'], ...params }],
    })

  test('are kept apart under anatomical names', () => {
    const found = differences({ directions: 'apart', distances: [1, 3] })
    expect(Object.keys(found)).toHaveLength(26)
    expect(found).toMatchObject({
      original_cm_diff_avg_3D_d1_L: 1,
      original_cm_diff_avg_3D_d1_RP: 1,
      original_cm_diff_avg_3D_d1_LPS: 7,
      original_cm_diff_avg_3D_d3_S: 12,
    })
    expect(differences({ dimensions: '2D', directions: 'apart', planes: ['coronal'] })).toEqual({
      original_cm_diff_avg_2D_coronal_a0: 1,
      original_cm_diff_avg_2D_coronal_a45: 5,
      original_cm_diff_avg_2D_coronal_a90: 4,
      original_cm_diff_avg_2D_coronal_a135: 3,
    })
  })

  test('eight angles can be averaged over the three planes', () => {
    const planes = ['axial', 'coronal', 'sagittal']
    const found = differences({
      dimensions: '2.5D',
      directions: 'apart',
      symmetric: false,
      planes,
      averagePlanes: true,
    })
    const half = [1 + 1 + 2, 1 + 5 + 6, 2 + 4 + 4, 3 + 3 + 2].map((sum) => sum / 3)
    expectClose(Object.values(found), [...half, ...half])
  })

  test('opposite angles differ when pairs are counted one way', () => {
    const family = {
      use: 'glcm',
      features: ['joint_avg'],
      dimensions: '2.5D',
      directions: 'apart',
      symmetric: false,
    }
    const found = measure(ramp, { discretise: asLevels, families: [family] })
    expect(found.original_cm_joint_avg_2_5D_a180 - found.original_cm_joint_avg_2_5D_a0).toBeCloseTo(
      1,
      12,
    )
  })

  test('an offset that leaves its plane is refused', () => {
    expect(() => differences({ dimensions: '2D', offsets: [[0, 0, 1]] })).toThrow(
      'leaves the axial plane',
    )
  })

  test('more grey levels than the limit are refused with their number', () => {
    const input = { image: generatedImage(grid.size), mask: whole }
    expect(() => measure(input, { discretise: { width: 0.01 } })).toThrow(
      /\d+ grey levels, and the limit is 4096/,
    )
    expect(() => measure(input, { discretise: { width: 1e-9 } })).toThrow('the limit is 65535')
  })
})
