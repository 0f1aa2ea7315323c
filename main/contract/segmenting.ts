import * as z from 'zod'
import type { RegionSummary, SegmenterLabel } from '../engine/segmenter/segmenter'
import { pathToRead } from './api/paths'
import type { Exam, MaskStatus, StoredSegmentation } from './cohort'
import { maskStatus } from './cohort'
import { unnamedReader } from './mask-comparison'

export { segmenterAlgorithm, segmenterLimits } from '../engine/segmenter/segmenter'
export type { RegionSummary, SegmenterLabel }

/** The id of the segmenter that comes with Gyrus. */
export const shippedSegmenter = 'glioma'

export const segmenterExtension = 'gyrus-segmenter'

export const segmenterChoice = z.strictObject({
  segmenter: z
    .string()
    .min(1)
    .optional()
    .describe(
      `The id of a segmenter of the workspace. By default, the shipped ${shippedSegmenter}.`,
    ),
  segmenterPath: pathToRead.optional().describe("A segmenter's file."),
})
export type SegmenterChoice = z.output<typeof segmenterChoice>

export interface SegmenterSummary {
  /** Its name with the start of its fingerprint. Its masks have this as their reader. */
  readonly id: string
  /** The SHA-256 of its file. */
  readonly fingerprint: string
  readonly notice: string
  readonly sequences: readonly string[]
  readonly labels: readonly SegmenterLabel[]
  readonly patientCount: number
  /** The segmenter that it was trained on top of. */
  readonly base: string | null
  /** Cross-validated by patient. */
  readonly validation: readonly RegionSummary[] | null
}

/** One exam that a call segmented, or had segmented before. */
export interface SegmentedExam {
  readonly subject: string
  readonly tumourMl: number
  readonly lesionCount: number
  readonly predictedDice: number
  /** Where the mask was written, if a folder was given. */
  readonly path: string | null
}

export interface Segmenting {
  readonly reader: string
  readonly exams: readonly SegmentedExam[]
}

export interface TrainedSegmenter {
  readonly summary: SegmenterSummary
  /** The shipped segmenter on the same exams, where it has their sequences. */
  readonly shipped: readonly RegionSummary[]
  /** Why either Dice may be too high. Always show these. */
  readonly cautions: readonly string[]
}

/** How many of the masks that a run measured came about in each way. */
export interface MaskCounts extends Readonly<Record<MaskStatus, number>> {
  /** The commonest first. */
  readonly segmenters: readonly string[]
}

export function countMasks(masks: readonly StoredSegmentation[]): MaskCounts {
  const count = (status: MaskStatus): number =>
    masks.filter((mask) => maskStatus(mask) === status).length
  const makers = masks.flatMap(({ summary }) => summary.segmenter ?? [])
  const uses = (id: string): number => makers.filter((other) => other === id).length
  return {
    manual: count('manual'),
    automatic: count('automatic'),
    accepted: count('accepted'),
    edited: count('edited'),
    segmenters: [...new Set(makers)].sort((a, b) => uses(b) - uses(a)),
  }
}

/** Null where no segmenter had a hand in any mask. */
export function maskCountsText(counts: MaskCounts): string | null {
  const { manual, automatic, accepted, edited, segmenters } = counts
  const made = automatic + accepted + edited
  if (made === 0) return null
  return (
    `Of ${made + manual} masks, ${made} came from the segmenter ${segmenters.join(' and ')} and are model-labelled: ` +
    `${automatic} automatic and not reviewed, ${accepted} accepted by a person as they were, and ${edited} edited.` +
    (manual > 0 ? ` The other ${manual} were supplied or drawn.` : '')
  )
}

/**
 * The masks that a study may measure, the main one first. With a reader named, that is theirs.
 * A segmenter's second opinion that nobody has reviewed is left out.
 */
export function masksToMeasure({ segmentations }: Exam, reader?: string): StoredSegmentation[] {
  const main = segmentations.find(
    (mask) => !reader || (mask.reader || unnamedReader).toLowerCase() === reader.toLowerCase(),
  )
  const others = segmentations.filter((mask) => mask !== main && maskStatus(mask) !== 'automatic')
  return main ? [main, ...others] : []
}
