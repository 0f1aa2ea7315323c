import * as z from 'zod'
import type { RegionSummary, SegmenterLabel } from '../engine/segmenter/segmenter'
import { pathToRead } from './api/paths'
import type { MaskStatus } from './cohort'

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
  /**
   * The segmenter's name plus the start of its fingerprint. Its masks have this as their reader.
   */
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
  /** The shipped segmenter's scores on the same exams, if they have its sequences. */
  readonly shipped: readonly RegionSummary[]
  /** Why either Dice may be too high. Always show these. */
  readonly cautions: readonly string[]
}

/** How many of the masks that a run measured have each status. */
export interface MaskCounts extends Readonly<Record<MaskStatus, number>> {
  /** The commonest first. */
  readonly segmenters: readonly string[]
}
