import { voxelVolumeMm3 } from '../../image/volume'
import type { Random } from '../../statistics/random'
import { fineCandidates } from '../cascade'
import { regionCounts } from '../decide'
import type { Probabilities } from '../features/context'
import { describeFine } from '../features/describe'
import { type Examples, rowsOf } from './fit-network'
import type { Labelled } from './augment-scanner'
import type { Region } from '../segmenter'
import type { TrainingView } from './training-views'

/**
 * Importance sampling: draws about `wanted` rows, each with a probability in proportion to its
 * interest, and returns weights that correct for this.
 */
export function draw(
  rowCount: number,
  interestOf: (row: number) => number,
  wanted: number,
  random: Random,
): { rows: Int32Array; weights: Float32Array } {
  const interests = new Float32Array(rowCount)
  let total = 0
  for (let n = 0; n < rowCount; n++) total += interests[n] = interestOf(n)
  const rows: number[] = []
  const weights: number[] = []
  for (let n = 0; n < rowCount; n++) {
    const chance = Math.min(1, (wanted * interests[n]) / total)
    if (random.uniform() >= chance) continue
    rows.push(n)
    weights.push(1 / chance)
  }
  return {
    rows: Int32Array.from(rows),
    weights: Float32Array.from(weights, (weight) => (weight * rows.length) / rowCount),
  }
}

/** Voxels where the previous stage was wrong are sampled more often. */
function interest(
  regions: readonly Region[],
  index: number,
  before: Probabilities,
  at: number,
): number {
  let sum = 0.12
  for (let r = 0; r < regions.length; r++) sum += Math.abs(regions[r].holds[index] - before[r][at])
  return sum
}

/** Dice counts a small region as much as a large one, so its errors weigh more. */
function regionWeights(
  { level, classes }: Labelled,
  regions: readonly Region[],
  openCount: number,
): number[] {
  const floor = 4000 / voxelVolumeMm3(level.grid)
  return regionCounts(regions, classes).map(
    (own) => ((openCount + floor) / (own + floor) / 4) ** 0.6,
  )
}

/** Training voxels for a view's next stage. Null if that stage has no voxels to classify. */
export function coarseExamples(
  { cascade, classes }: TrainingView,
  regions: readonly Region[],
  random: Random,
): Examples | null {
  const { table, latest } = cascade.next()
  const own = Uint8Array.from(table.points, (at) => classes[at])
  const isFirst = latest.length === 0
  const { rows, weights } = draw(
    own.length,
    isFirst ? (n) => (own[n] ? 10 : 1) : (n) => interest(regions, own[n], latest, n),
    4000,
    random,
  )
  if (rows.length === 0) return null
  const labelled = { level: cascade.level, classes }
  return {
    ...rowsOf(table, rows),
    classes: Uint8Array.from(rows, (n) => own[n]),
    // The first stage must miss no lesion, so do not correct for the oversampling of lesion voxels.
    weights: isFirst ? weights.fill(1) : weights,
    regionWeights: isFirst ? regions.map(() => 1) : regionWeights(labelled, regions, own.length),
  }
}

export function fineExamples(
  view: Labelled & { probabilities: Probabilities },
  regions: readonly Region[],
  random: Random,
): Examples | null {
  const { level, classes, probabilities } = view
  const open = fineCandidates(level, probabilities)
  const interestOf = (n: number): number =>
    interest(regions, classes[open[n]], probabilities, open[n])
  const { rows, weights } = draw(open.length, interestOf, 10_000, random)
  if (rows.length === 0) return null
  const points = rows.map((n) => open[n])
  return {
    ...rowsOf(describeFine(level, regions, probabilities, points)),
    classes: Uint8Array.from(points, (at) => classes[at]),
    weights,
    regionWeights: regionWeights(view, regions, open.length),
  }
}
