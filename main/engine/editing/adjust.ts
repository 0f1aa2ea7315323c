import { cross, dot, multiply } from '../image/geometry'
import { type Grid, type Vec3, vec3 } from '../image/volume'
import { gridOnReference, type Leg } from '../registration/route'
import { rotation } from '../registration/transform'
import { along } from './vectors'

/** Where a registered scan's voxels go under a correction by hand: just where a study will put them. */
export function adjustedGrid(grid: Grid, fixedGrid: Grid, adjustment: Leg['adjustment']): Grid {
  return gridOnReference(grid, { grid, legs: [{ fixedGrid, transform: [], adjustment }] })
}

/**
 * The pitch, roll and yaw after a further turn about a unit normal, by the angle from one
 * direction to another as they are seen along it. The three angles cannot simply be added to,
 * since a slice may be oblique and turns do not commute.
 */
export function turnedFurther(degrees: Vec3, normal: Vec3, from: Vec3, to: Vec3): Vec3 {
  const angle = Math.atan2(
    dot(cross(from, to), normal),
    dot(from, to) - dot(from, normal) * dot(to, normal),
  )
  const before = rotation(vec3((axis) => (degrees[axis] * Math.PI) / 180))
  // Rodrigues' formula, applied to where each world axis has been turned to so far.
  const [x, y, z] = [0, 1, 2].map((own) => {
    const turned = multiply(
      before,
      vec3((axis) => Number(axis === own)),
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
