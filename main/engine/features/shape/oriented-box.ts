import { cross, unit } from '../../image/geometry'
import { type Vec3, vec3 } from '../../image/volume'
import { Chain } from './chain'
import { cuboid, type Hull } from './enclosures'
import type { Solid } from './surface'

/** Projects the point at `points[at]` on to a direction. */
function along(points: Float64Array, at: number, direction: Vec3): number {
  return points[at] * direction[0] + points[at + 1] * direction[1] + points[at + 2] * direction[2]
}

function extentAlong(points: Float64Array, direction: Vec3): number {
  let low = Infinity
  let high = -Infinity
  for (let at = 0; at < points.length; at += 3) {
    const position = along(points, at, direction)
    if (position < low) low = position
    if (position > high) high = position
  }
  return high - low
}

/**
 * The hull's silhouette from a direction: the corners between a face that points towards it and a
 * face that points away.
 */
function silhouette({ normals, faces }: Hull, light: Vec3, lighting: Uint8Array): number[] {
  lighting.fill(0)
  for (let at = 0; at < faces.length; at += 3) {
    const facing = along(normals, at, light)
    // A face that is seen edge on counts as both.
    const sides = +(facing > -1e-9) | (+(facing < 1e-9) << 1)
    lighting[faces[at]] |= sides
    lighting[faces[at + 1]] |= sides
    lighting[faces[at + 2]] |= sides
  }
  const corners: number[] = []
  for (let at = 0; at < lighting.length; at += 3) if (lighting[at] === 3) corners.push(at)
  return corners
}

/** The two sides of the outline of some corners' shadow, one after the other, with z at 0. */
function outlineOf(
  cornersMm: Float64Array,
  corners: readonly number[],
  normal: Vec3,
): Float64Array {
  // An irrational direction stops different corners from having the same u.
  const u = unit(cross(normal, [1, Math.SQRT2, Math.PI]))
  const v = cross(normal, u)
  const shadow = corners
    .map((at) => ({ x: along(cornersMm, at, u), y: along(cornersMm, at, v) }))
    .sort((a, b) => a.x - b.x)
  const outline: number[] = []
  for (const side of [1, -1] as const) {
    const chain = new Chain(shadow.length, side)
    for (const { x, y } of shadow) chain.add(x, y)
    for (let n = 0; n < chain.end; n += 2) outline.push(chain.corners[n], chain.corners[n + 1], 0)
  }
  return Float64Array.from(outline)
}

/**
 * The smallest box with one face on a face of the hull, and another on an edge of the hull's
 * projection.
 */
export function orientedBox(hull: Hull): Solid {
  const { cornersMm, normals } = hull
  const lighting = new Uint8Array(cornersMm.length)
  let best: Solid = { volumeMm3: Infinity, areaMm2: Infinity }
  for (let face = 0; face < normals.length; face += 3) {
    const normal = vec3((axis) => normals[face + axis])
    const outline = outlineOf(cornersMm, silhouette(hull, normal, lighting), normal)
    const height = extentAlong(cornersMm, normal)
    for (let at = 3; at < outline.length; at += 3) {
      const dx = outline[at] - outline[at - 3]
      const dy = outline[at + 1] - outline[at - 2]
      const length = Math.sqrt(dx * dx + dy * dy)
      // Where x falls, the second side starts.
      if (dx < 0 || length < 1e-6) continue
      const box = cuboid([
        height,
        extentAlong(outline, [dx / length, dy / length, 0]),
        extentAlong(outline, [-dy / length, dx / length, 0]),
      ])
      const tied = Math.abs(box.volumeMm3 - best.volumeMm3) < 1e-9 * box.volumeMm3
      if (tied ? box.areaMm2 < best.areaMm2 : box.volumeMm3 < best.volumeMm3) best = box
    }
  }
  return best
}
