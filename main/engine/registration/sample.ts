import { foldIndex } from '../image/boundary'
import { splineWeights } from '../image/spline'
import type { Vec3, Volume } from '../image/volume'

/** A value at a fractional voxel index. */
export type Sampler = (x: number, y: number, z: number) => number

/** Trilinear, and NaN past the outer faces of the edge voxels. */
export function linearSampler({ grid, voxels }: Volume): Sampler {
  const [lastX, lastY, lastZ] = grid.size.map((length) => length - 1)
  const row = grid.size[0]
  const slice = row * grid.size[1]
  return (x, y, z) => {
    if (!(x >= -0.5 && y >= -0.5 && z >= -0.5)) return NaN
    if (x >= lastX + 0.5 || y >= lastY + 0.5 || z >= lastZ + 0.5) return NaN
    const i = x | 0
    const j = y | 0
    const k = z | 0
    const u = x > 0 ? x - i : 0
    const v = y > 0 ? y - j : 0
    const w = z > 0 ? z - k : 0
    const right = i < lastX ? 1 : 0
    const a = i + row * j + slice * k
    const b = j < lastY ? a + row : a
    const up = k < lastZ ? slice : 0
    const p = voxels[a] + u * (voxels[a + right] - voxels[a])
    const q = voxels[b] + u * (voxels[b + right] - voxels[b])
    const r = voxels[a + up] + u * (voxels[a + up + right] - voxels[a + up])
    const s = voxels[b + up] + u * (voxels[b + up + right] - voxels[b + up])
    const low = p + v * (q - p)
    return low + w * (r + v * (s - r) - low)
  }
}

/** Evaluates cubic B-splines that share a lattice, at one position at a time. */
export class SplinePoint {
  private readonly weights = new Float64Array(12)
  private readonly offsets = new Int32Array(12)

  constructor(private readonly size: Vec3) {}

  moveTo(x: number, y: number, z: number): void {
    this.locate(0, x, 1)
    this.locate(1, y, this.size[0])
    this.locate(2, z, this.size[0] * this.size[1])
  }

  valueOf(coefficients: Float64Array): number {
    const { weights, offsets } = this
    let sum = 0
    for (let k = 8; k < 12; k++) {
      for (let j = 4; j < 8; j++) {
        const row = offsets[j] + offsets[k]
        const line =
          weights[0] * coefficients[row + offsets[0]] +
          weights[1] * coefficients[row + offsets[1]] +
          weights[2] * coefficients[row + offsets[2]] +
          weights[3] * coefficients[row + offsets[3]]
        sum += line * weights[j] * weights[k]
      }
    }
    return sum
  }

  private locate(axis: number, position: number, stride: number): void {
    const floor = Math.floor(position)
    splineWeights(position - floor, this.weights, 4 * axis)
    for (let n = 0; n < 4; n++) {
      this.offsets[4 * axis + n] = stride * foldIndex(floor - 1 + n, this.size[axis], 'reflect')
    }
  }
}
