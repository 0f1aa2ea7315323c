import { boundingBox, type Box, crop, uncrop } from '../image/box'
import { resampleNearest } from '../image/nearest'
import type { Grid, Volume } from '../image/volume'
import { mean } from '../statistics/descriptive'
import { Cascade, enlarge, fineBoxAround, refine } from './cascade'
import { classify, closeHoles, expectedDice, findLesions } from './decide'
import type { Probabilities } from './features/context'
import { coarseLevel, fineLevel, type Head, type Level, prepareHead } from './head'
import { coarseStages, type PreparedExam, regionsOf, type Segmenter } from './segmenter'

export interface Segmented {
  /** Label values on the exam's grid. All are 0 where there is no tumour. */
  readonly mask: Volume<Uint8Array>
  /** The probability of the whole tumour, on a 1 mm grid around the lesions. */
  readonly probability: Volume<Float32Array>
  /** The predicted mean Dice of the regions. */
  readonly quality: number
  readonly lesionCount: number
}

export interface HeadResult extends Omit<Segmented, 'mask'> {
  /** On the head's grid. */
  readonly classes: Volume<Uint8Array>
}

const noBox: Box = { start: [0, 0, 0], size: [2, 2, 2] }

/** The parts of a segmenter that are needed to segment an exam. */
export type Stages = Pick<Segmenter, 'sequences' | 'labels' | 'stages' | 'leastVolumesMm3'>

/** The probabilities that the stages give for a head. */
export interface StageOutput {
  readonly coarse: Level
  /** At 2 mm. */
  readonly rough: Probabilities
  /**
   * At 1 mm, on a box around the lesions. They are 0 at voxels that the last stage did not
   * classify.
   */
  readonly fine: { readonly box: Box; readonly grid: Grid; readonly probabilities: Probabilities }
}

export function runStages(
  { sequences, labels, stages, leastVolumesMm3 }: Stages,
  head: Head,
): StageOutput {
  const regions = regionsOf(labels)
  const coarse = coarseLevel(head, sequences)
  const cascade = new Cascade(coarse, regions)
  for (const stage of coarseStages) cascade.advance(stages[stage])
  const rough = cascade.probabilities()
  const box = fineBoxAround(findLesions(coarse.grid, rough[0], leastVolumesMm3[0]).mask) ?? noBox
  const level = fineLevel(head, sequences, box)
  const probabilities = refine(stages.refine, level, regions, enlarge(coarse.grid, rough, box))
  return { coarse, rough, fine: { box, grid: level.grid, probabilities } }
}

export function segmentHead(segmenter: Stages, head: Head): HeadResult {
  const { leastVolumesMm3 } = segmenter
  const regions = regionsOf(segmenter.labels)
  const { box, grid, probabilities } = runStages(segmenter, head).fine
  const lesions = findLesions(grid, probabilities[0], leastVolumesMm3[0])
  closeHoles(lesions.mask, probabilities[0])
  const classes = classify(lesions.mask.voxels, regions, probabilities, leastVolumesMm3)
  return {
    classes: uncrop(classes, box, head.grid),
    probability: { grid, voxels: probabilities[0] },
    // If an empty mask is wrong, the whole tumour was missed, so put it first in Review.
    quality: lesions.count > 0 ? mean(expectedDice(classes, regions, probabilities)) : 0,
    lesionCount: lesions.count,
  }
}

export function segment(segmenter: Segmenter, exam: PreparedExam): Segmented {
  const head = prepareHead(exam, segmenter.sequences)
  const { classes, probability, quality, lesionCount } = segmentHead(segmenter, head)
  const values = Uint8Array.of(0, ...segmenter.labels.map(({ value }) => value))
  const tumour = crop(classes, boundingBox(classes) ?? noBox)
  const { voxels } = tumour
  for (let at = 0; at < voxels.length; at++) voxels[at] = values[voxels[at]]
  return { mask: resampleNearest(tumour, exam.grid), probability, quality, lesionCount }
}
