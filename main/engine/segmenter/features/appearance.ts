import type { LevelScan } from '../head'
import type { Maps } from '../maps'
import { addEnclosure } from './enclosure'
import type { FeatureTable } from './feature-table'

/**
 * The gradient, and Hessian features that tell a tube (a vessel) from a sheet (cortex, or a rim)
 * and a blob. Like all the features, they do not change when the head is rotated.
 */
function addShape(table: FeatureTable, maps: Maps, name: string, map: Float32Array): void {
  const { points } = table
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
  table.put(`${name} slope`, slope)
  table.put(`${name} bend`, bend)
  table.put(`${name} anisotropy`, spread)
  table.put(`${name} tubeness`, skew)
}

function deviations(meanSquares: Float32Array, means: Float32Array): Float32Array {
  const result = new Float32Array(means.length)
  for (let n = 0; n < means.length; n++)
    result[n] = Math.sqrt(Math.abs(meanSquares[n] - means[n] * means[n]))
  return result
}

/** Opening removes thin bright things, and closing fills thin dark ones. */
function addMorphology(
  table: FeatureTable,
  maps: Maps,
  name: string,
  map: Float32Array,
  steps: readonly number[],
): void {
  for (const [first, second] of [
    ['erode', 'dilate'],
    ['dilate', 'erode'],
  ] as const) {
    maps.scope(() => {
      const extreme = maps.filter(first, map, steps)
      table.sample(`${name} ${first} ${steps.length}`, extreme)
      table.sample(
        `${name} ${first} and undo ${steps.length}`,
        maps.filter(second, extreme, steps, extreme),
      )
    })
  }
}

/** What one scan looks like within a few voxels of each voxel. */
export function addDetail(
  table: FeatureTable,
  maps: Maps,
  { sequence: name, values, covered }: LevelScan,
): void {
  maps.scope(() => {
    const image = maps.load(values)
    const [blurred, squares] = [maps.take(), maps.take()]
    table.sample(name, image)
    table.sample(`${name} covered`, maps.load(covered, squares))
    addMorphology(table, maps, name, image, [1])
    maps.multiply(image, image, squares)
    for (const step of [1, 2]) {
      const means = table.read(maps.filter('blur', step === 1 ? image : blurred, [step], blurred))
      const meanSquares = table.read(maps.filter('blur', squares, [step], squares))
      table.put(`${name} blur ${step}`, means)
      table.put(`${name} deviation ${step}`, deviations(meanSquares, means))
      if (step === 1) addShape(table, maps, name, blurred)
    }
  })
}

/** What one scan looks like further around each voxel, and around its mirror image. */
export function addSurroundings(
  table: FeatureTable,
  maps: Maps,
  { sequence: name, values }: LevelScan,
  fade: Float32Array,
  mirrored: Int32Array,
): void {
  maps.scope(() => {
    const image = maps.load(values)
    addMorphology(table, maps, name, image, [1, 2])
    const [blurred, work] = [maps.filter('blur', image, [1]), maps.take()]
    // The two sides never match exactly, so the brightest near the mirror image counts too.
    table.sample(`${name} mirror brightest`, maps.filter('dilate', blurred, [1, 1], work), mirrored)
    table.sample(`${name} mirror 2`, maps.filter('blur', blurred, [2], blurred), mirrored)
    table.sample(`${name} mirror 4`, maps.filter('blur', blurred, [4], blurred), mirrored)
    table.sample(`${name} blur 4`, blurred)

    table.sample(
      `${name} dark 2`,
      maps.filter('blur', maps.ramp(image, -1, -1, work), [1, 2], work),
    )
    table.sample(`${name} dark 4`, maps.filter('blur', work, [4], work))

    addEnclosure(
      table,
      maps,
      name,
      maps.filter('blur', maps.ramp(image, 1, -1, work), [1], work),
      fade,
    )
    table.sample(`${name} bright 2`, maps.filter('blur', work, [2], work))
    table.sample(`${name} mirror bright`, work, mirrored)
    table.sample(`${name} bright 4`, maps.filter('blur', work, [4], work))
  })
}
