import { dot } from '../../engine/image/geometry'
import { type Grid, type Mat3, type Vec3, vec3 } from '../../engine/image/volume'
import { FileError } from './file-error'

/** The step in millimetres along each voxel axis, in world coordinates. */
export type Axes = readonly [Vec3, Vec3, Vec3]

export const norm = (a: Vec3): number => Math.sqrt(dot(a, a))

export const scaled = (a: Vec3, factor: number): Vec3 => vec3((axis) => a[axis] * factor)

export const eachAxis = (axis: (index: number) => Vec3): Axes => [axis(0), axis(1), axis(2)]

/** About a tenth of a degree: more than rounding, less than any gantry tilt. */
const maxCosine = 2e-3

export function isOrthogonal(axes: Axes): boolean {
  return axes.every((axis, index) => {
    const next = axes[(index + 1) % 3]
    return Math.abs(dot(axis, next)) < maxCosine * norm(axis) * norm(next)
  })
}

export function axesOf({ direction, spacingMm }: Grid): Axes {
  return eachAxis((axis) => vec3((row) => direction[3 * row + axis] * spacingMm[axis]))
}

/**
 * Builds and checks a grid. If the header's stated spacing agrees with the axes, the stated value
 * is kept, so that 1 mm stays exactly 1 on an oblique grid.
 */
export function gridFromAxes(
  path: string,
  size: Vec3,
  axes: Axes,
  originMm: Vec3,
  statedMm: Vec3 = [0, 0, 0],
): Grid {
  const lengths = vec3((axis) => norm(axes[axis]))
  if (![...lengths, ...originMm].every(Number.isFinite) || lengths.includes(0)) {
    throw new FileError(path, 'the header gives no usable spacing or position. Export it again.')
  }
  if (!isOrthogonal(axes)) {
    throw new FileError(
      path,
      'its axes are not at right angles (a shear or a gantry tilt). Resample it on to a rectangular grid.',
    )
  }
  const row = (i: number): Vec3 => vec3((axis) => axes[axis][i] / lengths[axis] + 0)
  const direction: Mat3 = [...row(0), ...row(1), ...row(2)]
  const spacingMm = vec3((axis) =>
    Math.abs(statedMm[axis] / lengths[axis] - 1) < 1e-5 ? statedMm[axis] : lengths[axis],
  )
  return { size, spacingMm, originMm: vec3((axis) => originMm[axis] + 0), direction }
}
