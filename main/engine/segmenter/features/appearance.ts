import type { LevelScan } from '../head'
import type { Maps } from '../maps'
import { addEnclosure } from './enclosure'
import type { Sheet } from './sheet'

/**
 * The gradient, and what tells a tube (a vessel) from a sheet (cortex, or a rim) and a blob. Like
 * all the features, they stay the same when the head is turned.
 */
function addShape(sheet: Sheet, maps: Maps, name: string, map: Float32Array): void {
  const { points } = sheet
  const y = maps.size[0]
  const z = y * maps.size[1]
  const [slope, bend, spread, skew] = [0, 1, 2, 3].map(() => new Float32Array(points.length))
  for (let n = 0; n < points.length; n++) {
    const at = points[n]
    const gx = map[at + 1] - map[at - 1]
    const gy = map[at + y] - map[at - y]
    const gz = map[at + z] - map[at - z]
    const sumX = map[at + 1] + map[at - 1]
    const sumY = map[at + y] + map[at - y]
    const sumZ = map[at + z] + map[at - z]
    // The Hessian without its trace, which differences of blurs give already.
    const mean = (sumX + sumY + sumZ) / 3
    const xx = sumX - mean
    const yy = sumY - mean
    const zz = sumZ - mean
    const xy = (map[at + 1 + y] + map[at - 1 - y] - map[at + 1 - y] - map[at - 1 + y]) / 4
    const xz = (map[at + 1 + z] + map[at - 1 - z] - map[at + 1 - z] - map[at - 1 + z]) / 4
    const yz = (map[at + y + z] + map[at - y - z] - map[at + y - z] - map[at - y + z]) / 4
    const steepness = gx * gx + gy * gy + gz * gz
    const squares = xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)
    const determinant =
      xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    const along = xx * gx * gx + yy * gy * gy + zz * gz * gz
    slope[n] = Math.sqrt(steepness)
    bend[n] = (along + 2 * (xy * gx * gy + xz * gx * gz + yz * gy * gz)) / (steepness + 1e-3)
    spread[n] = Math.sqrt(squares)
    skew[n] = (7 * determinant) / (squares + 1e-4)
  }
  sheet.put(`${name} slope`, slope)
  sheet.put(`${name} bend`, bend)
  sheet.put(`${name} anisotropy`, spread)
  sheet.put(`${name} tubeness`, skew)
}

function deviations(meanSquares: Float32Array, means: Float32Array): Float32Array {
  const result = new Float32Array(means.length)
  for (let n = 0; n < means.length; n++)
    result[n] = Math.sqrt(Math.abs(meanSquares[n] - means[n] * means[n]))
  return result
}

/** Opening removes thin bright things, and closing fills thin dark ones. */
function addMorphology(sheet: Sheet, maps: Maps, name: string, map: Float32Array): void {
  for (const [first, second] of [
    ['erode', 'dilate'],
    ['dilate', 'erode'],
  ] as const) {
    maps.scope(() => {
      const [extreme, restored] = [maps.filter(first, map, [1]), maps.take()]
      sheet.sample(`${name} ${first} 1`, extreme)
      sheet.sample(`${name} ${first} and undo 1`, maps.filter(second, extreme, [1], restored))
      sheet.sample(`${name} ${first} 3`, maps.filter(first, extreme, [2], extreme))
      sheet.sample(`${name} ${first} and undo 3`, maps.filter(second, extreme, [1, 2], restored))
    })
  }
}

/** What one scan looks like around each voxel and, where they are given, around its mirror image. */
export function addAppearance(
  sheet: Sheet,
  maps: Maps,
  { sequence: name, values, covered }: LevelScan,
  fade: Float32Array,
  mirrored: Int32Array | null,
): void {
  maps.scope(() => {
    const image = maps.load(values)
    const [blurred, work] = [maps.take(), maps.take()]
    sheet.sample(name, image)
    sheet.sample(`${name} covered`, maps.load(covered, work))
    addMorphology(sheet, maps, name, image)

    maps.multiply(image, image, work)
    for (const step of [1, 2, 4, 8]) {
      maps.filter('blur', step === 1 ? image : blurred, [step], blurred)
      sheet.sample(`${name} blur ${step}`, blurred)
      if (mirrored && step > 1) sheet.sample(`${name} mirror ${step}`, blurred, mirrored)
      if (step > 2) continue
      const squares = sheet.read(maps.filter('blur', work, [step], work))
      sheet.put(`${name} deviation ${step}`, deviations(squares, sheet.read(blurred)))
      if (step === 1) addShape(sheet, maps, name, blurred)
    }

    maps.filter('blur', maps.ramp(image, -1, -1, work), [1, 2], work)
    sheet.sample(`${name} dark 2`, work)
    sheet.sample(`${name} dark 4`, maps.filter('blur', work, [4], work))

    maps.filter('blur', maps.ramp(image, 1, -1, work), [1], work)
    addEnclosure(sheet, maps, name, work, fade)
    for (const step of [2, 4, 8]) {
      sheet.sample(`${name} bright ${step}`, maps.filter('blur', work, [step], work))
      if (mirrored && step === 2) sheet.sample(`${name} mirror bright`, work, mirrored)
    }
  })
}
