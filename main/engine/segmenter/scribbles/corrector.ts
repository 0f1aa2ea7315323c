import { boundingBox, type Box, crop, growBox } from '../../image/box'
import type { Mask, Voxels } from '../../image/volume'
import { pointsWhere } from '../cascade'
import { describeStroke, marks, type StrokeView } from '../features/stroke'
import type { Level } from '../head'
import { Maps } from '../maps'
import { predict } from '../network'
import type { Ensemble } from '../segmenter'

/** How far from a stroke the mask can change, in voxels of 2 mm. */
const reach = 20

/** The box of the 2 mm grid that a stroke can change. Null if the stroke lies outside the grid. */
export function boxAroundStroke(stroke: Mask): Box | null {
  const tight = boundingBox(stroke)
  return tight && growBox(tight, [reach, reach, reach], stroke.grid)
}

/**
 * `inside` is the region in the current mask, cropped to the box. The other arrays cover the whole
 * level.
 */
export function strokeView(
  level: Level,
  box: Box,
  probability: Float32Array,
  inside: Uint8Array,
  drawn: Uint8Array,
  adds: boolean,
): StrokeView {
  const part = <V extends Voxels>(voxels: V): V => crop({ grid: level.grid, voxels }, box).voxels
  const { grid, voxels: brain } = crop({ grid: level.grid, voxels: level.brain }, box)
  const scans = level.scans.map((scan) => ({
    ...scan,
    values: part(scan.values),
    covered: part(scan.covered),
  }))
  return {
    level: { ...level, grid, brain, scans },
    probability: part(probability),
    agrees: adds ? inside : inside.map((value) => 1 - value),
    adds,
    drawn: part(drawn),
  }
}

/**
 * The voxels that a stroke may change, plus one layer of voxels that already agree with it, so that
 * the new edge can be interpolated. Tissue far from any sign of a lesion is left out.
 */
export function openVoxels({ level, agrees, adds, drawn, probability }: StrokeView): Int32Array {
  return Maps.use(level.grid.size, (maps) => {
    const settled = maps.filter('erode', maps.load(agrees), [1])
    if (!adds) return pointsWhere(level, (at) => settled[at] === 0)
    const near = maps.take()
    for (let at = 0; at < near.length; at++) {
      near[at] = drawn[at] === marks.newest || agrees[at] || probability[at] > 0.05 ? 1 : 0
    }
    maps.filter('dilate', near, [1, 2, 3], near)
    return pointsWhere(level, (at) => settled[at] === 0 && near[at] > 0)
  })
}

/** For each voxel of a stroke's box, the chance that it belongs on the stroke's side. */
export function chancesOf(corrector: Ensemble, view: StrokeView): Float32Array {
  const points = openVoxels(view)
  const [, follows] = predict(corrector, describeStroke(view, points), 2)
  const chances = new Float32Array(view.agrees)
  for (let n = 0; n < points.length; n++) chances[points[n]] = follows[n]
  return chances
}
