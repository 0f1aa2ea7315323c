import { components } from '../image/components'
import { fillHoles } from '../image/morphology'
import { type Grid, type Mask, voxelVolumeMm3 } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { argMax, sum } from '../statistics/descriptive'
import type { Probabilities } from './features/context'
import type { Region } from './segmenter'

/** The probability at which a voxel counts towards finding a lesion. */
const detectionThreshold = 0.45

/** The probability at which a voxel of a lesion joins one of its regions, such as the core. */
const partThreshold = 0.4

/** A hole in a lesion is filled where it has this probability. A ventricle has less. */
const holeThreshold = 0.05

/** A lesion needs this mean probability. Normal tissue that looks odd seldom reaches it. */
const minConfidence = 0.7

/** A lower threshold may enlarge the lesions by at most this factor, since wide doubt is mostly normal brain. */
const mostGrowth = 1.5

/**
 * Dice is highest at a threshold of half the Dice itself (Lipton et al., ECML 2014), so a doubtful
 * tumour is outlined more widely. The true error is about twice what the probabilities expect.
 */
function outlineThreshold(whole: Float32Array): number {
  let [shared, total] = [0, 0]
  const countsByPercent = new Int32Array(101)
  for (let at = 0; at < whole.length; at++) {
    const inside = Number(whole[at] > partThreshold)
    shared += inside * whole[at]
    total += inside + whole[at]
    countsByPercent[(100 * whole[at]) | 0]++
  }
  const expectedError = total > 0 ? 1 - (2 * shared) / total : 0
  const best = Math.max(0.2, (1 - 2 * expectedError) / 2)
  const countFrom = (percent: number): number => sum(countsByPercent.subarray(percent))
  let percent = Math.round(100 * detectionThreshold)
  const mostVoxels = mostGrowth * countFrom(percent)
  while (percent - 1 >= 100 * best && countFrom(percent - 1) <= mostVoxels) percent--
  return percent / 100
}

/**
 * The voxels of every lesion that is large enough and probable enough. The main lesion is kept even
 * at a low probability, if it is large.
 */
function detectLesions(grid: Grid, whole: Float32Array, leastMm3: number): Uint8Array {
  const mask = thresholdMask({ grid, voxels: whole }, detectionThreshold)
  const { labels, sizes } = components(mask)
  const masses = new Float64Array(sizes.length + 1)
  for (let at = 0; at < labels.length; at++) if (labels[at]) masses[labels[at]] += whole[at]
  const main = argMax(masses)
  const kept = sizes.map((size, n) => {
    const mm3 = size * voxelVolumeMm3(grid)
    if (n + 1 === main && mm3 >= 24 * leastMm3) return true
    return mm3 >= leastMm3 && masses[n + 1] >= minConfidence * size
  })
  for (let at = 0; at < labels.length; at++) {
    if (labels[at] && !kept[labels[at] - 1]) mask.voxels[at] = 0
  }
  return mask.voxels
}

/** Detects lesions at a fixed threshold, so that doubt alone never makes one, and then outlines them. */
export function findLesions(
  grid: Grid,
  whole: Float32Array,
  leastMm3: number,
): { mask: Mask; count: number } {
  const detected = detectLesions(grid, whole, leastMm3)
  const mask = thresholdMask({ grid, voxels: whole }, outlineThreshold(whole))
  const { labels, sizes } = components(mask)
  const kept = new Uint8Array(sizes.length + 1)
  for (let at = 0; at < labels.length; at++) if (detected[at]) kept[labels[at]] = 1
  for (let at = 0; at < labels.length; at++) mask.voxels[at] = kept[labels[at]]
  return { mask, count: sum(kept) }
}

/**
 * Fills, in place, what a lesion surrounds in an axial, a coronal or a sagittal slice, unless the
 * segmenter is sure that it is not tumour.
 */
export function closeHoles(lesions: Mask, whole: Float32Array): void {
  for (const { voxels } of [0, 1, 2].map((axis) => fillHoles(lesions, axis))) {
    for (let at = 0; at < voxels.length; at++) {
      if (voxels[at] && whole[at] > holeThreshold) lesions.voxels[at] = 1
    }
  }
}

/** The class of a lesion's voxel whose regions agree best with the probabilities. */
function likeliestClass(
  regions: readonly Region[],
  probabilities: Probabilities,
  at: number,
  barred: readonly boolean[],
): number {
  // This voxel is already in the lesion, so scale up low probabilities before comparing the
  // regions.
  const scale = Math.max(1, 0.5 / probabilities[0][at])
  let [best, bestScore] = [1, -Infinity]
  for (let index = 1; index < regions[0].holds.length; index++) {
    let score = 0
    for (let r = 1; r < regions.length; r++) {
      if (regions[r].holds[index])
        score += barred[r] ? -10 : scale * probabilities[r][at] - partThreshold
    }
    if (score > bestScore) [best, bestScore] = [index, score]
  }
  return best
}

/** The number of voxels in each region. */
export function regionCounts(regions: readonly Region[], classes: Uint8Array): number[] {
  const counts = new Int32Array(regions[0].holds.length)
  for (let at = 0; at < classes.length; at++) if (classes[at]) counts[classes[at]]++
  return regions.map(({ holds }) => counts.reduce((sum, count, n) => sum + count * holds[n], 0))
}

/**
 * The class of each voxel of the lesions, on a 1 mm grid. If a region is tiny, such as a vessel in
 * a tumour that does not enhance, its voxels take their next likeliest class.
 */
export function classify(
  lesions: Uint8Array,
  regions: readonly Region[],
  probabilities: Probabilities,
  leastVolumesMm3: readonly number[],
): Uint8Array {
  const assign = (barred: readonly boolean[]): Uint8Array =>
    lesions.map((inside, at) => inside && likeliestClass(regions, probabilities, at, barred))
  const classes = assign([])
  const counts = regionCounts(regions, classes)
  const traces = counts.map((count, r) => count < leastVolumesMm3[r])
  return traces.some((isTrace, r) => isTrace && counts[r] > 0) ? assign(traces) : classes
}

/** For each region, the Dice that the mask would have if the probabilities were true. */
export function expectedDice(
  classes: Uint8Array,
  regions: readonly Region[],
  probabilities: Probabilities,
): number[] {
  return regions.map(({ holds }, r) => {
    const map = probabilities[r]
    let [shared, total] = [0, 0]
    for (let at = 0; at < classes.length; at++) {
      const inside = holds[classes[at]]
      shared += inside * map[at]
      total += inside + map[at]
    }
    // Adding 100 mm³ gives an empty region a Dice near 1 when its probabilities are also near 0.
    return (2 * shared + 100) / (total + 100)
  })
}
