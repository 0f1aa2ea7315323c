import { expect, test } from 'vitest'
import { applyFilter } from '../../../main/engine/filters/apply'
import { gaussianBlur } from '../../../main/engine/filters/gaussian'
import { gridOf } from '../../support/generated-image'

const grid = gridOf([61, 31, 21], [0.5, 1, 1.5])
const centre = [30, 15, 10]

/** The squared distance from the centre, in mm². */
const bowl = Float64Array.from({ length: 61 * 31 * 21 }, (_, at) =>
  [at % 61, Math.floor(at / 61) % 31, Math.floor(at / (61 * 31))].reduce(
    (sum, index, axis) => sum + ((index - centre[axis]) * grid.spacingMm[axis]) ** 2,
    0,
  ),
)

test('a blur has the variance asked for along each axis, in mm', () => {
  expect(gaussianBlur({ grid, voxels: bowl }, 2).voxels[bowl.length >> 1]).toBeCloseTo(
    3 * 2 ** 2,
    1,
  )
})

test('on voxels that are not cubes, the Laplacian is per shortest side', () => {
  const choice = { use: 'log', sigmaMm: [2], cutoffSigmas: 7 }
  const [{ voxels }] = applyFilter(choice, {
    image: { grid, voxels: bowl },
    box: { start: centre, size: [1, 1, 1] },
  })
  expect(voxels[0]).toBeCloseTo(6 * 0.5 ** 2, 6)
})

test.for([0.3, 0.01])(
  'a sigma of %s mm, far below the voxel size, still ignores brightness',
  (sigma) => {
    const image = { grid, voxels: bowl.map((value) => value + 1000) }
    const [{ voxels }] = applyFilter(
      { use: 'log', sigmaMm: [sigma] },
      { image, box: { start: centre, size: [1, 1, 1] } },
    )
    expect(voxels[0]).toBeCloseTo(6 * 0.5 ** 2, 6)
  },
)
