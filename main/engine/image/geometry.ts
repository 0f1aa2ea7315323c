import { type Grid, type Mat3, type Vec3, vec3 } from './volume'

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

export function multiply(m: Mat3, v: Vec3): Vec3 {
  return vec3((row) => m[3 * row] * v[0] + m[3 * row + 1] * v[1] + m[3 * row + 2] * v[2])
}

export function determinant([a, b, c, d, e, f, g, h, i]: Mat3): number {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
}

export function invert(m: Mat3): Mat3 {
  const [a, b, c, d, e, f, g, h, i] = m
  const s = 1 / determinant(m)
  // prettier-ignore
  return [
    s * (e * i - f * h), s * (c * h - b * i), s * (b * f - c * e),
    s * (f * g - d * i), s * (a * i - c * g), s * (c * d - a * f),
    s * (d * h - e * g), s * (b * g - a * h), s * (a * e - b * d),
  ]
}

/** The world position of a (possibly fractional) voxel index. */
export function indexToWorld(grid: Grid, index: Vec3): Vec3 {
  const offset = multiply(
    grid.direction,
    vec3((axis) => index[axis] * grid.spacingMm[axis]),
  )
  return vec3((axis) => grid.originMm[axis] + offset[axis])
}

/** The fractional voxel index of a world position. */
export function worldToIndex(grid: Grid, pointMm: Vec3): Vec3 {
  const offset = multiply(
    invert(grid.direction),
    vec3((axis) => pointMm[axis] - grid.originMm[axis]),
  )
  return vec3((axis) => offset[axis] / grid.spacingMm[axis])
}

/** An affine map between voxel indices: `origin + x * steps[0] + y * steps[1] + z * steps[2]`. */
export interface IndexMap {
  readonly origin: Vec3
  readonly steps: readonly [Vec3, Vec3, Vec3]
}

/** Where the voxels of `from` lie among the voxels of `to`. */
export function indexMap(from: Grid, to: Grid): IndexMap {
  const place = (index: Vec3): Vec3 => worldToIndex(to, indexToWorld(from, index))
  const origin = place([0, 0, 0])
  const step = (index: Vec3): Vec3 => {
    const end = place(index)
    return vec3((axis) => end[axis] - origin[axis])
  }
  return { origin, steps: [step([1, 0, 0]), step([0, 1, 0]), step([0, 0, 1])] }
}

/** The indices of the eight corner voxels. */
export function cornerIndices({ size }: Pick<Grid, 'size'>): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) =>
    vec3((axis) => ((corner >> axis) & 1) * (size[axis] - 1)),
  )
}

/** Headers round positions to float32 or a few decimals; that moves a voxel by far less than this. */
export const headerRoundingVoxels = 0.01

export function sameGrid(a: Grid, b: Grid): boolean {
  if (a.size.some((length, axis) => length !== b.size[axis])) return false
  return cornerIndices(a).every((corner) =>
    worldToIndex(b, indexToWorld(a, corner)).every(
      (index, axis) => Math.abs(index - corner[axis]) <= headerRoundingVoxels,
    ),
  )
}

export function unit(v: Vec3): Vec3 {
  const length = Math.hypot(...v)
  return vec3((axis) => v[axis] / length)
}
