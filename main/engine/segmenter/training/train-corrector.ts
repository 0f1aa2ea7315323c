import { crop, uncrop } from '../../image/box'
import { thresholdMask } from '../../intensity/levels'
import { Random } from '../../statistics/random'
import { boxAroundStroke, chancesOf, openVoxels, strokeView } from '../scribbles/corrector'
import { draw } from './examples'
import { describeStroke, marks, type StrokeView } from '../features/stroke'
import { type Examples, fitEnsemble, rowsOf, type Start } from './fit-network'
import type { Ensemble, Region, TrainingOptions } from '../segmenter'
import { errorsOf, strokeIn } from '../scribbles/simulate-stroke'
import type { TrainingView } from './training-views'

/** The corrector's two classes: a voxel should agree with the stroke, or should not. */
const followsStroke: Region = { name: 'follows', holds: Uint8Array.of(0, 1) }

function examplesOf(view: StrokeView, truth: Uint8Array, random: Random): Examples | null {
  const open = openVoxels(view)
  const follows = Uint8Array.from(open, (at) => Number(truth[at] === Number(view.adds)))
  const interestOf = (n: number): number =>
    0.04 +
    Math.abs(follows[n] - view.agrees[open[n]]) +
    Math.abs(truth[open[n]] - view.probability[open[n]])
  const { rows, weights } = draw(open.length, interestOf, 1500, random)
  if (rows.length === 0) return null
  return {
    ...rowsOf(
      describeStroke(
        view,
        rows.map((n) => open[n]),
      ),
    ),
    classes: Uint8Array.from(rows, (n) => follows[n]),
    weights,
    // A stroke that adds has more voxels to choose from, so each of them is drawn less often.
    regionWeights: [Math.sqrt(open.length / 10_000)],
  }
}

/**
 * Simulates a reader who corrects one view, with a stroke in a large error each time. The current
 * corrector applies the strokes, so that the next one also learns to undo its mistakes.
 */
function simulateReader(
  { cascade, classes }: TrainingView,
  regions: readonly Region[],
  corrector: Ensemble | null,
  random: Random,
): Examples[] {
  const { level } = cascade
  const { grid } = level
  const r = random.uniform() < 0.75 ? 0 : random.integer(regions.length)
  const probability = cascade.probabilities()[r]
  // Some readers start from an empty mask.
  const startLevel = random.uniform() < 0.2 ? 2 : 0.3 + 0.2 * random.uniform()
  const found = thresholdMask({ grid, voxels: probability }, startLevel)
  const truth = classes.map((index) => regions[r].holds[index])
  const strokes: { voxels: Int32Array; adds: boolean }[] = []
  const examples: Examples[] = []
  for (let turn = 0; turn < (corrector ? 4 : 1); turn++) {
    const error = errorsOf(grid, found.voxels, truth).at(random.uniform() < 0.8 ? 0 : 1)
    if (!error || error.size < 4) break
    const adds = error.isMissed
    const longestMm = random.uniform() < 0.2 ? 2 + random.integer(20) : 60
    const voxels = strokeIn(error.mask(), random.integer(3), longestMm)
    const drawn = new Uint8Array(classes.length)
    for (const at of voxels) drawn[at] = marks.newest
    const box = boxAroundStroke({ grid, voxels: drawn })
    if (!box) break
    for (const earlier of strokes) {
      for (const at of earlier.voxels)
        drawn[at] ||= earlier.adds === adds ? marks.same : marks.opposite
    }
    strokes.push({ voxels, adds })
    const view = strokeView(level, box, probability, crop(found, box).voxels, drawn, adds)
    const own = examplesOf(view, crop({ grid, voxels: truth }, box).voxels, random)
    if (own) examples.push(own)
    if (!corrector || turn === 3) break
    const chances = uncrop(chancesOf(corrector, view), box, grid).voxels
    for (let at = 0; at < chances.length; at++)
      if (chances[at] > 0.5) found.voxels[at] = Number(adds)
  }
  return examples
}

/** Trains the network that spreads strokes. Null if the stages made no errors to learn from. */
export function trainCorrector(
  views: readonly TrainingView[],
  regions: readonly Region[],
  start: Start | null,
  { seed, effort = 1 }: TrainingOptions,
): Ensemble | null {
  const random = new Random(seed).fork('corrector')
  const examples: Examples[] = []
  let corrector: Ensemble | null = null
  for (const steps of [1000, 5000]) {
    for (const view of views.slice(0, Math.ceil(24 * effort))) {
      examples.push(
        ...simulateReader(view, regions, corrector, view.random.fork(`strokes ${steps}`)),
      )
    }
    if (examples.length === 0) return null
    corrector = fitEnsemble([examples], {
      regions: [followsStroke],
      steps: Math.ceil(steps * Math.sqrt(effort)),
      inputNoise: 0.2,
      random,
      start,
    })
  }
  return corrector
}
