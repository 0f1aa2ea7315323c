import { along } from '../../engine/editing/vectors'
import { sameGrid } from '../../engine/image/geometry'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import { type Grid, type Vec3, vec3 } from '../../engine/image/volume'
import { type Axes, eachAxis, gridFromAxes, isOrthogonal, norm, scaled } from './grid-from-axes'

/** The fields of a NIfTI header that place it in the world, which for NIfTI is RAS. */
export interface NiftiPlacement {
  readonly pixdim: readonly number[]
  readonly qformCode: number
  readonly sformCode: number
  /** quatern_b, c, d, then qoffset_x, y, z. */
  readonly qform: readonly number[]
  /** srow_x, y, z. */
  readonly sform: readonly number[]
  readonly mmPerUnit: number
}

interface Form {
  readonly axes: Axes
  readonly origin: Vec3
}

/** RAS to LPS, and back. */
export const flipRas = ([x, y, z]: Vec3): Vec3 => [-x, -y, z]

/** nifti1.h, method 2. */
function quaternionForm({ qform, pixdim }: NiftiPlacement, spacing: Vec3): Form {
  const vector = vec3((axis) => qform[axis])
  const remainder = 1 - norm(vector) ** 2
  const halfTurn = remainder < 1e-7
  const a = halfTurn ? 0 : Math.sqrt(remainder)
  const [b, c, d] = halfTurn ? scaled(vector, 1 / norm(vector)) : vector
  const rotation: Axes = [
    [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)],
    [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)],
    [2 * (b * d + a * c), 2 * (c * d - a * b), a * a + d * d - b * b - c * c],
  ]
  const handedness = [1, 1, pixdim[0] < 0 ? -1 : 1]
  return {
    axes: eachAxis((axis) => scaled(rotation[axis], spacing[axis] * handedness[axis])),
    origin: vec3((axis) => qform[3 + axis]),
  }
}

function agree(a: Form, b: Form): boolean {
  const apart = (u: Vec3, v: Vec3): boolean => norm(along(u, v, -1)) > 1e-3
  return !apart(a.origin, b.origin) && !a.axes.some((axis, index) => apart(axis, b.axes[index]))
}

/** Chooses between the two forms as ITK does, so that Slicer and PyRadiomics see the same place. */
export function niftiGeometry(path: string, size: Vec3, placement: NiftiPlacement): ImageGeometry {
  const { pixdim, mmPerUnit, sform, sformCode, qformCode } = placement
  // A single slice often has no thickness.
  const spacing = vec3((axis) => Math.abs(pixdim[axis + 1]) || (size[axis] === 1 ? 1 : 0))
  const toWorld = (ras: Vec3): Vec3 => scaled(flipRas(ras), mmPerUnit)
  const gridOf = ({ axes, origin }: Form): Grid =>
    gridFromAxes(
      path,
      size,
      eachAxis((axis) => toWorld(axes[axis])),
      toWorld(origin),
      scaled(spacing, mmPerUnit),
    )
  const affine: Form = {
    axes: eachAxis((axis) => vec3((row) => sform[4 * row + axis])),
    origin: vec3((row) => sform[4 * row + 3]),
  }
  if (qformCode <= 0) {
    const axes = eachAxis((axis) => flipRas(vec3((row) => (row === axis ? spacing[axis] : 0))))
    return { grid: gridOf(sformCode > 0 ? affine : { axes, origin: [0, 0, 0] }) }
  }
  const quaternion = quaternionForm(placement, spacing)
  if (sformCode <= 0 || !isOrthogonal(affine.axes)) return { grid: gridOf(quaternion) }
  const scannerCoordinates = 1
  const isTrusted = sformCode === scannerCoordinates
  const isUsable =
    [...quaternion.axes.flat(), ...quaternion.origin].every(Number.isFinite) && !spacing.includes(0)
  if (agree(affine, quaternion) || (isTrusted && !isUsable)) return { grid: gridOf(affine) }
  const forms = { qform: gridOf(quaternion), sform: gridOf(affine) }
  const grid = isTrusted ? forms.sform : forms.qform
  return sameGrid(forms.qform, forms.sform) ? { grid } : { grid, forms }
}
