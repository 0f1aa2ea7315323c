import { type Mat3, type Vec3, vec3 } from '../../image/volume'
import type { Region } from '../region'

/** Adds up the voxels' indices, and the products of each two. */
function addMoments(runs: Int32Array, sums: Float64Array, products: Float64Array): void {
  const middle = new Float64Array(3)
  for (let n = 0; n < runs.length; n += 4) {
    const length = runs[n + 3]
    middle[0] = runs[n] + (length - 1) / 2
    middle[1] = runs[n + 1]
    middle[2] = runs[n + 2]
    products[0] += (length * (length * length - 1)) / 12
    for (let a = 0; a < 3; a++) {
      sums[a] += length * middle[a]
      for (let b = 0; b < 3; b++) products[3 * a + b] += length * middle[a] * middle[b]
    }
  }
}

/** The mean and covariance (over N) of the voxel centres, in mm along the voxel axes. */
export function momentsOf({ runs, grid, voxelCount }: Region): {
  centreMm: Vec3
  covariance: Mat3
} {
  const sums = new Float64Array(3)
  const products = new Float64Array(9)
  addMoments(runs, sums, products)
  const { spacingMm } = grid
  const covariance = Array.from(products, (product, at) => {
    const [a, b] = [Math.floor(at / 3), at % 3]
    return ((product - (sums[a] * sums[b]) / voxelCount) / voxelCount) * spacingMm[a] * spacingMm[b]
  })
  return {
    centreMm: vec3((axis) => (sums[axis] / voxelCount) * spacingMm[axis]),
    covariance: covariance as unknown as Mat3,
  }
}

/** The mean of the voxel centres, weighted by their values. */
export function centreOfMassMm({ runs, grid }: Region, values: Float64Array): Vec3 {
  const sums = [0, 0, 0]
  let total = 0
  for (let n = 0, at = 0; n < runs.length; n += 4) {
    let mass = 0
    for (let x = 0; x < runs[n + 3]; x++, at++) {
      mass += values[at]
      sums[0] += x * values[at]
    }
    total += mass
    for (let axis = 0; axis < 3; axis++) sums[axis] += mass * runs[n + axis]
  }
  return vec3((axis) => (sums[axis] / total) * grid.spacingMm[axis])
}
