import type { Vec3 } from '../../image/volume'
import type { Maps } from '../maps'
import type { Sheet } from './sheet'

const lines: readonly Vec3[] = [
  [1, 1, 0],
  [-1, 1, 0],
  [1, 0, 1],
  [-1, 0, 1],
  [0, 1, 1],
  [0, -1, 1],
]

/** What is left of a value after each step of a ray. */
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

/** Takes in one line's two rays. Smaller and larger are found with no branch to mispredict. */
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
  sheet: Sheet,
  maps: Maps,
  name: string,
  map: Float32Array,
  fade: Float32Array,
): void {
  const { points } = sheet
  const sums = [0, 0, 0, 32].map((start) => new Float32Array(points.length).fill(start))
  maps.scope(() => {
    const [forth, back] = [maps.take(), maps.take()]
    for (const [x, y, z] of lines) {
      maps.ray(map, fade, [x, y, z], forth)
      maps.ray(map, fade, [-x, -y, -z], back)
      tally(points, forth, back, sums)
    }
  })
  sheet.put(`${name} rays`, sums[0], 1 / 12)
  sheet.put(`${name} between`, sums[1], 1 / 6)
  sheet.put(`${name} bridged`, sums[2])
  sheet.put(`${name} enclosed`, sums[3])
}
