import { expect } from 'vitest'
import { indexMap } from '../../../main/engine/image/geometry'
import type { Grid, Voxels } from '../../../main/engine/image/volume'

/** The voxels of one grid at the voxel centres of another, which must coincide with its own. */
export function valuesAt(target: Grid, source: Grid, voxels: Voxels, outside = NaN) {
  const { origin, steps } = indexMap(target, source)
  const [width, height, depth] = target.size
  const values = new Float64Array(width * height * depth)
  let worst = 0
  for (let i = 0; i < values.length; i++) {
    const [x, y, z] = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)]
    let index = 0
    for (let axis = 2; axis >= 0; axis--) {
      const exact = origin[axis] + x * steps[0][axis] + y * steps[1][axis] + z * steps[2][axis]
      const at = Math.round(exact)
      worst = Math.max(worst, Math.abs(exact - at))
      index = at < 0 || at >= source.size[axis] ? NaN : index * source.size[axis] + at
    }
    values[i] = Number.isNaN(index) ? outside : voxels[index]
  }
  expect(worst, 'distance between voxel centres, in voxels').toBeLessThan(0.01)
  return values
}

/** The largest difference, as a share of the largest expected value. NaN if any value is. */
export function largestError(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length)
  let [error, scale] = [0, 1]
  for (let i = 0; i < expected.length; i++) {
    error = Math.max(error, Math.abs(actual[i] - expected[i]))
    scale = Math.max(scale, Math.abs(expected[i]))
  }
  return error / scale
}
