import { cross, dot, multiply } from '../image/geometry'
import { type Grid, type Vec3, vec3 } from '../image/volume'
import { gridOnReference, type Leg } from '../registration/route'
import { rotation } from '../registration/transform'
import { along } from './vectors'

/** The grid of a registered scan after a manual adjustment, computed as a study computes it. */
export function adjustedGrid(grid: Grid, fixedGrid: Grid, adjustment: Leg['adjustment']): Grid {
  return gridOnReference(grid, { grid, legs: [{ fixedGrid, transform: [], adjustment }] })
}

/**
 * The pitch, roll and yaw after an extra rotation about `normal` that takes `from` to `to`. The
 * angles cannot simply be added, because a slice may be oblique and rotations do not commute.
 */
export function addRotation(degrees: Vec3, normal: Vec3, from: Vec3, to: Vec3): Vec3 {
  const angle = Math.atan2(
    dot(cross(from, to), normal),
    dot(from, to) - dot(from, normal) * dot(to, normal),
  )
  const before = rotation(vec3((axis) => (degrees[axis] * Math.PI) / 180))
  // Rodrigues' formula, applied to each rotated world axis.
  const [x, y, z] = [0, 1, 2].map((worldAxis) => {
    const turned = multiply(
      before,
      vec3((axis) => Number(axis === worldAxis)),
    )
    const aside = cross(normal, turned)
    return along(along(turned, aside, Math.sin(angle)), cross(normal, aside), 1 - Math.cos(angle))
  })
  const radians = [
    Math.atan2(y[2], z[2]),
    Math.atan2(-x[2], Math.hypot(x[0], x[1])),
    Math.atan2(x[1], x[0]),
  ]
  return vec3((axis) => (radians[axis] * 180) / Math.PI)
}
