import { indexToWorld, invert, multiply } from '../image/geometry'
import { type Grid, identityDirection, type Mat3, type Vec3, vec3 } from '../image/volume'

/** `matrix · x + offsetMm`, in world coordinates. */
export interface Linear {
  readonly kind: 'rigid' | 'affine'
  readonly matrix: Mat3
  readonly offsetMm: Vec3
}

/** `x` plus a displacement, interpolated by cubic B-splines between control points. */
export interface Deformation {
  readonly kind: 'bspline'
  readonly lattice: Grid
  /** The control points of the world x, y and z components. */
  readonly displacementsMm: readonly (readonly number[])[]
}

/** Steps that, taken in order, carry a point of the fixed image to the same tissue in the moving one. */
export type Transform = readonly (Linear | Deformation)[]

export function mat3(entry: (row: number, column: number) => number): Mat3 {
  const row = (n: number): Vec3 => [entry(n, 0), entry(n, 1), entry(n, 2)]
  return [...row(0), ...row(1), ...row(2)]
}

function product(a: Mat3, b: Mat3): Mat3 {
  return mat3((i, j) => a[3 * i] * b[j] + a[3 * i + 1] * b[3 + j] + a[3 * i + 2] * b[6 + j])
}

export function translation(offsetMm: Vec3): Linear {
  return { kind: 'rigid', matrix: identityDirection, offsetMm }
}

/** A right-handed turn about one world axis. */
function turn(axis: number, radians: number): Mat3 {
  const next = (axis + 1) % 3
  return mat3((row, column) => {
    if (row === axis || column === axis) return Number(row === column)
    if (row === column) return Math.cos(radians)
    return row === next ? -Math.sin(radians) : Math.sin(radians)
  })
}

/** Turns about the world axes, taken in the given order. */
export function rotation(radians: Vec3, order: Vec3 = [0, 1, 2]): Mat3 {
  return order.reduce((sofar, axis) => product(turn(axis, radians[axis]), sofar), identityDirection)
}

/** A matrix applied about a centre, and then a shift. */
export function about(kind: Linear['kind'], matrix: Mat3, centreMm: Vec3, shiftMm: Vec3): Linear {
  const moved = multiply(matrix, centreMm)
  return { kind, matrix, offsetMm: vec3((axis) => centreMm[axis] - moved[axis] + shiftMm[axis]) }
}

export function movePoint({ matrix, offsetMm }: Linear, pointMm: Vec3): Vec3 {
  const moved = multiply(matrix, pointMm)
  return vec3((axis) => moved[axis] + offsetMm[axis])
}

/** A transform's linear steps as one, leaving out its deformations. */
export function linearPart(transform: Transform): Linear {
  return transform
    .filter((step) => step.kind !== 'bspline')
    .reduce(
      (sofar, step) => ({
        kind: sofar.kind === 'rigid' ? step.kind : 'affine',
        matrix: product(step.matrix, sofar.matrix),
        offsetMm: movePoint(step, sofar.offsetMm),
      }),
      translation([0, 0, 0]),
    )
}

export function inverse({ kind, matrix, offsetMm }: Linear): Linear {
  const inverted = invert(matrix)
  const back = multiply(inverted, offsetMm)
  return { kind, matrix: inverted, offsetMm: vec3((axis) => -back[axis]) }
}

/** Where a transform's linear part takes a grid. After an affine step, its axes may be sheared. */
export function moveGrid(grid: Grid, transform: Transform): Grid {
  const linear = linearPart(transform)
  const originMm = movePoint(linear, grid.originMm)
  return { ...grid, originMm, direction: product(linear.matrix, grid.direction) }
}

export function gridCentreMm(grid: Grid): Vec3 {
  return indexToWorld(
    grid,
    vec3((axis) => (grid.size[axis] - 1) / 2),
  )
}

/** The most that a linear transform moves any point on the axes of a brain-sized ball. */
export function reachMm(linear: Linear, centreMm: Vec3): number {
  const brainRadiusMm = 70
  const shifts = [0, 1, 2].flatMap((along) =>
    [-brainRadiusMm, brainRadiusMm].map((radiusMm) => {
      const point = vec3((axis) => centreMm[axis] + (axis === along ? radiusMm : 0))
      const moved = movePoint(linear, point)
      return Math.hypot(...vec3((axis) => moved[axis] - point[axis]))
    }),
  )
  return Math.max(...shifts)
}

/** How far apart two moves put a brain-sized ball about a point of their fixed image. */
export function distanceMm(a: Linear, b: Linear, centreMm: Vec3): number {
  return reachMm(linearPart([a, inverse(b)]), centreMm)
}

/** The map from a grid's voxel indices to the world. */
export function fromIndices({ direction, spacingMm, originMm }: Grid): Linear {
  const matrix = mat3((row, column) => direction[3 * row + column] * spacingMm[column])
  return { kind: 'affine', matrix, offsetMm: originMm }
}

/** Moves points, stored as x, y and z in turn, in place. */
export function movePoints({ matrix, offsetMm }: Linear, points: Float64Array): void {
  // An array of whole numbers and one of fractions differ to V8, and a loop that meets both is slow.
  const m = Float64Array.of(...matrix, ...offsetMm)
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at]
    const y = points[at + 1]
    const z = points[at + 2]
    points[at] = m[0] * x + m[1] * y + m[2] * z + m[9]
    points[at + 1] = m[3] * x + m[4] * y + m[5] * z + m[10]
    points[at + 2] = m[6] * x + m[7] * y + m[8] * z + m[11]
  }
}
