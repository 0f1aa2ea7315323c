import { dot } from '../image/geometry'
import { type Vec3, vec3 } from '../image/volume'
import { type Linear, mat3 } from '../registration/transform'

export type Side = 'left' | 'right'

/** The world points with `normal · x = offsetMm`. The unit normal points to the patient's left. */
export interface Plane {
  readonly normal: Vec3
  readonly offsetMm: number
}

/** The mid-sagittal plane. */
export interface Midline extends Plane {
  /** Where the segmentation's centre of mass lies; null without one. */
  readonly tumourSide: Side | null
}

export function leftOfMm({ normal, offsetMm }: Plane, pointMm: Vec3): number {
  return dot(normal, pointMm) - offsetMm
}

export function reflection({ normal, offsetMm }: Plane): Linear {
  return {
    kind: 'affine',
    matrix: mat3((row, column) => Number(row === column) - 2 * normal[row] * normal[column]),
    offsetMm: vec3((axis) => 2 * offsetMm * normal[axis]),
  }
}
