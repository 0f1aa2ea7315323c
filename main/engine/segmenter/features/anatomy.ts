import { reflection } from '../../brain/midline'
import { dot } from '../../image/geometry'
import {
  fromIndices,
  inverse,
  linearPart,
  movePoints,
  type Transform,
} from '../../registration/transform'
import type { Level } from '../head'
import type { Maps } from '../maps'
import type { FeatureTable } from './feature-table'

/** Where voxels go under a transform of their indices, as x, y and z in turn. */
function moved({ grid }: Level, points: Int32Array, transform: Transform): Float64Array {
  const [width, height] = grid.size
  const places = new Float64Array(3 * points.length)
  for (let n = 0; n < points.length; n++) {
    const row = (points[n] / width) | 0
    places[3 * n] = points[n] - row * width
    places[3 * n + 1] = row % height
    places[3 * n + 2] = (row / height) | 0
  }
  movePoints(linearPart(transform), places)
  return places
}

/** The voxel that mirrors each voxel in the midline, or the nearest on the grid. */
export function mirrorPoints(level: Level, points: Int32Array): Int32Array {
  const toWorld = fromIndices(level.grid)
  const places = moved(level, points, [toWorld, reflection(level.midline), inverse(toWorld)])
  const { size } = level.grid
  const index = (n: number, axis: number): number =>
    Math.max(0, Math.min(size[axis] - 1, places[3 * n + axis] + 0.5)) | 0
  return points.map((_, n) => index(n, 0) + size[0] * (index(n, 1) + size[1] * index(n, 2)))
}

/** How near each voxel is to the brain's surface. */
export function addDepth(table: FeatureTable, maps: Maps, level: Level): void {
  maps.scope(() => {
    const brain = maps.load(level.brain)
    for (const step of [1, 2, 4]) {
      table.sample(`brain ${step}`, maps.filter('blur', brain, [step], brain))
    }
  })
}

/** The distance from the midline. Left and right are alike, so nothing is learned about one side alone. */
export function addPosition(table: FeatureTable, level: Level): void {
  const { midline } = level
  const world = moved(level, table.points, [fromIndices(level.grid)])
  const fromMidlineMm = (n: number): number =>
    Math.abs(
      dot(midline.normal, [world[3 * n], world[3 * n + 1], world[3 * n + 2]]) - midline.offsetMm,
    )
  table.add('lateral', (n) => Math.sqrt(fromMidlineMm(n) / 50))
}
