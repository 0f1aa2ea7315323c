import type { Vec3 } from '../../image/volume'
import type { Maps } from '../maps'
import type { FeatureTable } from './feature-table'

const lines: readonly Vec3[] = [
  [1, 1, 0],
  [-1, 1, 0],
  [1, 0, 1],
  [-1, 0, 1],
  [0, 1, 1],
  [0, -1, 1],
]

/**
 * The factor by which a ray's value fades at each step. It is 0 at the edges, which stops the ray.
 */
export function rayFade(maps: Maps): Float32Array {
  const [width, height, depth] = maps.size
  const fade = maps.take().fill(0.97)
  for (let z = 0; z < depth; z++) {
    const first = z * width * height
    fade.fill(0, first, first + width)
    fade.fill(0, first + width * (height - 1), first + width * height)
    for (let at = first + width; at < first + width * height; at += width)
      fade[at - 1] = fade[at] = 0
  }
  return fade
}

/**
 * Adds one line's two rays to the sums. The minimum and maximum use `Math.abs`, which avoids
 * branches.
 */
function tally(
  points: Int32Array,
  forth: Float32Array,
  back: Float32Array,
  sums: readonly Float32Array[],
): void {
  const [all, between, most, least] = sums
  for (let n = 0; n < points.length; n++) {
    const a = forth[points[n]]
    const b = back[points[n]]
    const both = 0.5 * (a + b - Math.abs(a - b))
    all[n] += a + b
    between[n] += both
    most[n] = 0.5 * (most[n] + both + Math.abs(most[n] - both))
    least[n] = 0.5 * (least[n] + both - Math.abs(least[n] - both))
  }
}

/**
 * How far each voxel is surrounded by high values, as necrosis is by an enhancing rim. Rays go
 * both ways along six lines, and each brings back the largest value that it meets.
 */
export function addEnclosure(
  table: FeatureTable,
  maps: Maps,
  name: string,
  map: Float32Array,
  fade: Float32Array,
): void {
  const { points } = table
  const sums = [0, 0, 0, 32].map((start) => new Float32Array(points.length).fill(start))
  maps.scope(() => {
    const [forth, back] = [maps.take(), maps.take()]
    for (const [x, y, z] of lines) {
      maps.ray(map, fade, [x, y, z], forth)
      maps.ray(map, fade, [-x, -y, -z], back)
      tally(points, forth, back, sums)
    }
  })
  table.put(`${name} rays`, sums[0], 1 / 12)
  table.put(`${name} between`, sums[1], 1 / 6)
  table.put(`${name} bridged`, sums[2])
  table.put(`${name} enclosed`, sums[3])
}
