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

/** Linear (2 taps) or cubic (4 taps) interpolation of an array, which a cubic one overwrites. */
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

  /** The value at a fractional index. Away from the edges, no index needs folding. */
  at(x: number, y: number, z: number): number {
    const { size, taps } = this
    const edge = taps >> 2
    const last = 1 + edge
    if (
      x < edge ||
      y < edge ||
      z < edge ||
      x >= size[0] - last ||
      y >= size[1] - last ||
      z >= size[2] - last
    ) {
      return this.nearEdge(x, y, z)
    }
    const corner = (x | 0) - edge + size[0] * ((y | 0) - edge + size[1] * ((z | 0) - edge))
    return taps === 2
      ? this.linear(corner, x - (x | 0), y - (y | 0), z - (z | 0))
      : this.cubic(corner, x - (x | 0), y - (y | 0), z - (z | 0))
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

  private cubic(corner: number, u: number, v: number, w: number): number {
    const { values, size, weights } = this
    splineWeights(u, weights, 0)
    splineWeights(v, weights, 4)
    splineWeights(w, weights, 8)
    let sum = 0
    for (let k = 8; k < 12; k++, corner += size[0] * size[1]) {
      let plane = 0
      for (let j = 4, at = corner; j < 8; j++, at += size[0]) {
        plane +=
          weights[j] *
          (weights[0] * values[at] +
            weights[1] * values[at + 1] +
            weights[2] * values[at + 2] +
            weights[3] * values[at + 3])
      }
      sum += weights[k] * plane
    }
    return sum
  }

  private nearEdge(x: number, y: number, z: number): number {
    const { values, size, taps, indices, weights } = this
    locate(x, size[0], taps, indices, weights, 0)
    locate(y, size[1], taps, indices, weights, 4)
    locate(z, size[2], taps, indices, weights, 8)
    let sum = 0
    for (let k = 8; k < 8 + taps; k++) {
      for (let j = 4; j < 4 + taps; j++) {
        const row = size[0] * (indices[j] + size[1] * indices[k])
        for (let i = 0; i < taps; i++)
          sum += weights[i] * weights[j] * weights[k] * values[row + indices[i]]
      }
    }
    return sum
  }
}
