import { type Box, uncrop } from '../image/box'
import { resampleNearest } from '../image/nearest'
import type { Volume } from '../image/volume'
import { mean } from '../statistics/descriptive'
import { Cascade, enlarge, fineBoxAround, refine } from './cascade'
import { classify, expectedDice, findLesions } from './decide'
import type { Probabilities } from './features/context'
import { coarseLevel, fineLevel, type Head, type Level, prepareHead } from './head'
import { coarseStages, type PreparedExam, regionsOf, type Segmenter } from './segmenter'

export interface Segmented {
  /** Label values on the exam's grid. All are 0 where there is no tumour. */
  readonly mask: Volume<Uint8Array>
  /** Of any label, on a 1 mm grid around the lesions. */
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

/** What it takes to segment. */
export type Stages = Pick<Segmenter, 'sequences' | 'labels' | 'stages' | 'leastVolumesMm3'>

/** The stages at 2 mm. */
export function segmentCoarsely(
  { sequences, labels, stages }: Stages,
  head: Head,
): { coarse: Level; rough: Probabilities } {
  const coarse = coarseLevel(head, sequences)
  const cascade = new Cascade(coarse, regionsOf(labels))
  for (const stage of coarseStages) cascade.advance(stages[stage])
  return { coarse, rough: cascade.probabilities() }
}

export function segmentHead(segmenter: Stages, head: Head): HeadResult {
  const { sequences, stages, leastVolumesMm3 } = segmenter
  const regions = regionsOf(segmenter.labels)
  const { coarse, rough } = segmentCoarsely(segmenter, head)
  const box = fineBoxAround(findLesions(coarse.grid, rough[0], leastVolumesMm3[0]).mask) ?? noBox
  const level = fineLevel(head, sequences, box)
  const probabilities = refine(stages.refine, level, regions, enlarge(coarse.grid, rough, box))
  const lesions = findLesions(level.grid, probabilities[0], leastVolumesMm3[0])
  const classes = classify(lesions.mask.voxels, regions, probabilities, leastVolumesMm3)
  return {
    classes: uncrop(classes, box, head.grid),
    probability: { grid: level.grid, voxels: probabilities[0] },
    // An empty mask is the worst that there can be if it is wrong, so it is reviewed first.
    quality: lesions.count > 0 ? mean(expectedDice(classes, regions, probabilities)) : 0,
    lesionCount: lesions.count,
  }
}

export function segment(segmenter: Segmenter, exam: PreparedExam): Segmented {
  const head = prepareHead(exam, segmenter.sequences)
  const { classes, probability, quality, lesionCount } = segmentHead(segmenter, head)
  const values = Uint8Array.of(0, ...segmenter.labels.map(({ value }) => value))
  const { voxels } = classes
  for (let at = 0; at < voxels.length; at++) voxels[at] = values[voxels[at]]
  return { mask: resampleNearest(classes, exam.grid), probability, quality, lesionCount }
}
