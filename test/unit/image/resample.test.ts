import { expect, test } from 'vitest'
import { boxGrid, crop } from '../../../main/engine/image/box'
import { resample } from '../../../main/engine/image/resample'
import { generatedImage, gridOf, largestGap, summary } from '../../support/generated-image'
import cases from './peer-resampling.json'

const image = generatedImage([13, 11, 7], [0.8, 1.1, 2])

test.for(cases)(
  '$interpolator on an $name grid matches $source',
  ({ grid, interpolator, outside, values }) => {
    expect(
      largestGap(summary(resample(image, grid, interpolator, outside).voxels, 12), values),
    ).toBeLessThan(1e-7)
  },
)

test.for(['nearest', 'linear', 'cubic'])(
  '%s leaves an image on its own grid as it is',
  (interpolator) => {
    expect(resample(image, image.grid, interpolator).voxels).toEqual(image.voxels)
  },
)

test('part of a grid gets the values that it has in the whole', () => {
  const long = generatedImage([120, 5, 4])
  const grid = gridOf([150, 6, 5], [0.77, 0.77, 0.77])
  const box = { start: [70, 1, 1], size: [9, 3, 2] }
  const part = resample(long, boxGrid(grid, box), 'cubic')
  expect(largestGap(part.voxels, crop(resample(long, grid, 'cubic'), box).voxels)).toBeLessThan(
    1e-10,
  )
})

test.for(['linear', 'cubic'].flatMap((name) => [NaN, -Infinity].map((gap) => [name, gap])))(
  '%s neither spreads a voxel of %d nor reads it as zero',
  ([interpolator, gap]) => {
    const flat = { grid: gridOf([6, 6, 6]), voxels: new Float32Array(216).fill(7).with(129, gap) }
    const { voxels } = resample(
      flat,
      gridOf([12, 12, 12], [0.5, 0.5, 0.5], [-0.25, -0.25, -0.25]),
      interpolator,
    )
    expect(voxels.filter(Number.isNaN)).toHaveLength(8)
    expect(voxels.filter((value) => Math.abs(value - 7) < 1e-9)).toHaveLength(12 ** 3 - 8)
  },
)
