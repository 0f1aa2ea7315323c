import { foldIndex } from './boundary'
import { splineWeights, toSplineCoefficients } from './spline'
import type { Vec3 } from './volume'

/** Writes the indices and weights of the voxels that make up a position along one axis. */
export function locate(
  position: number,
  length: number,
  taps: number,
  indices: Int32Array,
  weights: Float64Array,
  at: number,
): void {
  // Rounding must not move a sample off a voxel centre, or a mask's edge off exactly one half.
  const half = Math.round(2 * position) / 2
  const exact = Math.abs(position - half) < 1e-9 ? half : position
  const reach = taps === 4 ? 0.5 : 0
  const held = Math.min(Math.max(exact, -reach), length - 1 + reach)
  const floor = Math.floor(held)
  if (taps === 4) {
    splineWeights(held - floor, weights, at)
  } else {
    weights[at] = 1 - (held - floor)
    weights[at + 1] = held - floor
  }
  for (let n = 0; n < taps; n++)
    indices[at + n] = foldIndex(floor + 1 - taps / 2 + n, length, 'reflect')
}

/**
 * Linear (2 taps) or cubic (4 taps) interpolation of an array. Cubic interpolation overwrites the
 * array.
 */
export class Interpolant {
  private readonly indices = new Int32Array(12)
  private readonly weights = new Float64Array(12)

  constructor(
    private readonly values: Float64Array,
    private readonly size: Vec3,
    private readonly taps: number,
  ) {
    if (taps === 4) for (let axis = 0; axis < 3; axis++) toSplineCoefficients(values, size, axis)
  }

  /**
   * Writes the value at a fractional index to `target[at]`. The index is read from `points[from]`
   * onwards, since V8 allocates each number that is passed to a function this large.
   */
  write(points: Float64Array, from: number, target: Float64Array, at: number): void {
    const { size, taps } = this
    const x = points[from]
    const y = points[from + 1]
    const z = points[from + 2]
    const edge = taps >> 2
    const last = 1 + edge
    // Away from the edges, no index needs folding.
    const isPast = x >= size[0] - last || y >= size[1] - last || z >= size[2] - last
    if (isPast || x < edge || y < edge || z < edge) return this.nearEdge(points, from, target, at)
    const corner = (x | 0) - edge + size[0] * ((y | 0) - edge + size[1] * ((z | 0) - edge))
    if (taps === 2) {
      target[at] = this.linear(corner, x - (x | 0), y - (y | 0), z - (z | 0))
      return
    }
    splineWeights(x - (x | 0), this.weights, 0)
    splineWeights(y - (y | 0), this.weights, 4)
    splineWeights(z - (z | 0), this.weights, 8)
    this.cubic(corner, target, at)
  }

  private linear(corner: number, u: number, v: number, w: number): number {
    const { values, size } = this
    const above = corner + size[0] * size[1]
    const a = values[corner] + u * (values[corner + 1] - values[corner])
    const b =
      values[corner + size[0]] + u * (values[corner + size[0] + 1] - values[corner + size[0]])
    const c = values[above] + u * (values[above + 1] - values[above])
    const d = values[above + size[0]] + u * (values[above + size[0] + 1] - values[above + size[0]])
    const low = a + v * (b - a)
    return low + w * (c + v * (d - c) - low)
  }

  private cubic(corner: number, target: Float64Array, to: number): void {
    const { values, weights } = this
    const row = this.size[0]
    const slice = row * this.size[1]
    const a = weights[0]
    const b = weights[1]
    const c = weights[2]
    const d = weights[3]
    let sum = 0
    for (let k = 8; k < 12; k++, corner += slice) {
      let plane = 0
      for (let j = 4, at = corner; j < 8; j++, at += row) {
        plane +=
          weights[j] *
          (a * values[at] + b * values[at + 1] + c * values[at + 2] + d * values[at + 3])
      }
      sum += weights[k] * plane
    }
    target[to] = sum
  }

  private nearEdge(points: Float64Array, from: number, target: Float64Array, to: number): void {
    const { values, size, taps, indices, weights } = this
    for (let axis = 0; axis < 3; axis++)
      locate(points[from + axis], size[axis], taps, indices, weights, 4 * axis)
    let sum = 0
    for (let k = 8; k < 8 + taps; k++) {
      for (let j = 4; j < 4 + taps; j++) {
        const row = size[0] * (indices[j] + size[1] * indices[k])
        let line = 0
        for (let i = 0; i < taps; i++) line += weights[i] * values[row + indices[i]]
        sum += weights[j] * weights[k] * line
      }
    }
    target[to] = sum
  }
}
