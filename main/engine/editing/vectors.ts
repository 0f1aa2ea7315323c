import { type Grid, type Vec3, vec3 } from '../image/volume'

/** `point + times · step`. */
export function along(point: Vec3, step: Vec3, times = 1): Vec3 {
  return vec3((axis) => point[axis] + times * step[axis])
}

export function between(from: Vec3, to: Vec3): Vec3 {
  return along(to, from, -1)
}

export function distance(from: Vec3, to: Vec3): number {
  return Math.hypot(...between(from, to))
}

/** The unit world direction of a voxel axis. */
export function axisOf({ direction }: Grid, axis: number): Vec3 {
  return vec3((row) => direction[3 * row + axis])
}
