import { boundingBox, type Box, crop, growBox } from '../image/box'
import type { Mask, Voxels } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import type { Random } from '../statistics/random'
import { pointsWhere } from './cascade'
import { draw } from './examples'
import { describeStroke, type StrokeView } from './features/stroke'
import { type Examples, rowsOf } from './fit-network'
import type { Level } from './head'
import type { Region } from './segmenter'
import { errorsOf, strokeIn } from './simulate-stroke'
import type { TrainingView } from './training-views'

/** The corrector's two classes: a voxel stays as it is, or follows the stroke. */
export const followsStroke: Region = { name: 'follows', holds: Uint8Array.of(0, 1) }

/** How far from a stroke the mask can change, in voxels of 2 mm. */
const reach = 20

/** The box of a 2 mm level that a stroke can change. Null for a stroke that misses the level. */
export function boxAroundStroke(stroke: Mask): Box | null {
  const tight = boundingBox(stroke)
  return tight && growBox(tight, [reach, reach, reach], stroke.grid)
}

/** `inside` is the region as the mask has it now, on the box alone. */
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
  const stroke: number[] = []
  const marks = part(drawn)
  for (let at = marks.indexOf(1); at >= 0; at = marks.indexOf(1, at + 1)) stroke.push(at)
  return {
    level: { ...level, grid, brain, scans },
    probability: part(probability),
    agrees: adds ? inside : inside.map((value) => 1 - value),
    adds,
    stroke: Int32Array.from(stroke),
  }
}

/** Simulated strokes in the largest errors of one view, and which voxels ought to follow each. */
export function strokeExamples(
  { cascade, classes }: TrainingView,
  regions: readonly Region[],
  random: Random,
): Examples[] {
  const { level } = cascade
  const { grid } = level
  const r = random.uniform() < 0.7 ? 0 : random.integer(regions.length)
  const probability = cascade.probabilities()[r]
  const found = thresholdMask({ grid, voxels: probability }, 0.3 + 0.35 * random.uniform())
  const truth = classes.map((index) => regions[r].holds[index])
  const errors = errorsOf(grid, found.voxels, truth).filter(({ size }) => size >= 8)
  return errors.slice(0, 4).flatMap((error) => {
    const drawn = new Uint8Array(classes.length)
    const longestMm = random.uniform() < 0.25 ? 2 + random.integer(20) : 60
    for (const at of strokeIn(error.mask(), random.integer(3), longestMm)) drawn[at] = 1
    const box = boxAroundStroke({ grid, voxels: drawn })
    if (!box) return []
    const view = strokeView(level, box, probability, crop(found, box).voxels, drawn, error.isMissed)
    const wanted = crop({ grid, voxels: truth }, box).voxels
    const follows = (at: number): number => Number(wanted[at] === Number(view.adds))
    const open = pointsWhere(view.level, (at) => view.agrees[at] === 0)
    const interestOf = (n: number): number =>
      0.02 + follows(open[n]) + Math.abs(Number(!view.adds) - view.probability[open[n]])
    const { rows, weights } = draw(open.length, interestOf, 1000, random)
    const points = rows.map((n) => open[n])
    if (points.length === 0) return []
    return {
      ...rowsOf(describeStroke(view, points)),
      classes: Uint8Array.from(points, follows),
      weights,
      // A stroke that adds has the whole box to choose from, so each of its voxels is drawn less often.
      regionWeights: [Math.sqrt(open.length / 10_000)],
    }
  })
}
