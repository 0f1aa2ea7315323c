import { distanceTo } from '../../image/distance'
import { voxelCount } from '../../image/volume'
import { mean } from '../../statistics/descriptive'
import type { Level } from '../head'
import { Maps } from '../maps'
import { addDepth } from './anatomy'
import { logit } from './context'
import { FeatureTable } from './feature-table'

/**
 * The marks under strokes: the newest stroke, earlier strokes that agree with it, and earlier
 * strokes that oppose it.
 */
export const marks = { newest: 1, same: 2, opposite: 3 } as const

/** A stroke that moves voxels into a region or out of it, and the box of the head around it. */
export interface StrokeView {
  readonly level: Level
  /** The region's probability, as the segmenter gave it. */
  readonly probability: Float32Array
  /**
   * 1 where the mask already agrees with the stroke: inside the region if the stroke adds, and
   * outside if it removes.
   */
  readonly agrees: Uint8Array
  readonly adds: boolean
  /** One of `marks` under each stroke. */
  readonly drawn: Uint8Array
}

/** How well each voxel is joined to the stroke: the best product of `passage` along any path. */
function flood(
  maps: Maps,
  stroke: Int32Array,
  passage: Float32Array,
  to: Float32Array,
): Float32Array {
  to.fill(0)
  for (let round = 0; round < 16; round++) {
    for (const at of stroke) to[at] = 1
    maps.multiply(maps.filter('dilate', to, [1], to), passage, to)
  }
  return to
}

export function marked(drawn: Uint8Array, mark: number): Int32Array {
  const voxels: number[] = []
  for (let at = drawn.indexOf(mark); at >= 0; at = drawn.indexOf(mark, at + 1)) voxels.push(at)
  return Int32Array.from(voxels)
}

function addDistance(table: FeatureTable, name: string, { grid }: Level, stroke: Int32Array): void {
  const farthestMm = 50
  if (stroke.length === 0) return table.constant(name, Math.sqrt(farthestMm))
  const voxels = new Uint8Array(voxelCount(grid))
  for (const at of stroke) voxels[at] = 1
  const distancesMm = distanceTo({ grid, voxels }).voxels
  table.add(name, (n) => Math.sqrt(Math.min(distancesMm[table.points[n]], farthestMm)))
}

/**
 * For each voxel: how it compares with the voxels under the stroke, how far from the stroke it is,
 * and how well connected.
 */
export function describeStroke(view: StrokeView, points: Int32Array): FeatureTable {
  const { level, probability, agrees, drawn } = view
  const side = view.adds ? 1 : -1
  const table = new FeatureTable(points)
  const [stroke, same, opposite] = Object.values(marks).map((mark) => marked(drawn, mark))
  table.constant('side', side)
  table.constant('length', Math.log(stroke.length))
  addDistance(table, 'distance', level, stroke)
  addDistance(table, 'distance to same', level, same)
  addDistance(table, 'distance to opposite', level, opposite)

  Maps.use(level.grid.size, (maps) => {
    const [map, blurred, reached] = [maps.take(), maps.take(), maps.take()]
    const [alike, likely] = [maps.take().fill(0), maps.take()]
    /** Adds a map, its mean under the stroke and the gap between them. Returns that mean. */
    const compare = (name: string, values: Float32Array): number => {
      const under = mean(table.read(values, stroke))
      table.sample(name, values)
      table.constant(`${name} under`, under)
      table.add(`${name} gap`, (n) => side * (values[points[n]] - under))
      table.add(`${name} apart`, (n) => Math.abs(values[points[n]] - under))
      const against = opposite.length > 0 ? mean(table.read(values, opposite)) : null
      if (against === null) table.constant(`${name} nearer`, 0)
      else
        table.add(
          `${name} nearer`,
          (n) => Math.abs(values[points[n]] - against) - Math.abs(values[points[n]] - under),
        )
      return under
    }
    addDepth(table, maps, level)
    for (const { sequence, values } of level.scans) {
      table.sample(sequence, maps.load(values, map))
      const under = compare(`${sequence} blur 1`, maps.filter('blur', map, [1], blurred))
      for (let at = 0; at < alike.length; at++) alike[at] += (blurred[at] - under) ** 2
      compare(`${sequence} blur 2`, maps.filter('blur', blurred, [2], blurred))
    }
    table.sample('mask', maps.load(agrees, blurred))
    for (const step of [1, 2, 4])
      compare(`mask ${step}`, maps.filter('blur', blurred, [step], blurred))

    const lowest = side * logit(0)
    for (let at = 0; at < map.length; at++) {
      map[at] = probability[at] > 0 ? side * logit(probability[at]) : lowest
    }
    table.sample('logit', map)
    const under = compare('logit blur 1', maps.filter('blur', map, [1], blurred))
    for (let at = 0; at < map.length; at++) {
      const open = level.brain[at] * (1 - 0.4 * agrees[at])
      const shortfall = Math.max(0, under - blurred[at])
      alike[at] = (0.95 * open) / (1 + alike[at])
      likely[at] = (0.95 * open) / (1 + 0.3 * shortfall * shortfall)
    }
    for (const [name, passage] of [
      ['alike', alike],
      ['likely', likely],
    ] as const) {
      table.sample(name, passage)
      flood(maps, stroke, passage, reached)
      table.add(`joined ${name}`, (n) => Math.sqrt(reached[points[n]]))
      table.sample(`joined ${name} nearby`, maps.filter('blur', reached, [1, 2], reached))
    }
  })
  return table
}
