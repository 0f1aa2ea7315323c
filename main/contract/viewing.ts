import * as z from 'zod'
import type { Range } from '../engine/editing/appearance'
import type { Packed } from '../engine/editing/packing'
import type { Grid, Label, Mat3, Vec3 } from '../engine/image/volume'
import type { Cohort, Exam, MaskStatus, StoredSegmentation } from './cohort'
import type { PreparedExam, QualityScore } from './preprocessing'

export { sameGrid } from '../engine/image/geometry'
export { gridOnReference } from '../engine/registration/route'
export { voxelVolumeMm3 } from '../engine/image/volume'
export { regionNeeds, regionSequences, regionVersions } from '../engine/regions/settings'
export type { Packed }

/** A stored volume's name. It is hexadecimal, so it cannot form a path outside the workspace. */
export const volumeKey = z.string().regex(/^[0-9a-f]{32}$/)

export const point = z.tuple([z.number(), z.number(), z.number()]) as z.ZodType<Vec3, Vec3>

const extent = z.int().min(0).max(4096)
const extents = z.tuple([extent, extent, extent]) as z.ZodType<Vec3, Vec3>

export const grid: z.ZodType<Grid, Grid> = z.strictObject({
  size: extents,
  spacingMm: point,
  originMm: point,
  direction: z.array(z.number()).length(9) as unknown as z.ZodType<Mat3, Mat3>,
})

export const packedLabels = z.strictObject({
  grid,
  box: z.strictObject({ start: extents, size: extents }),
  type: z.enum(['Uint8Array', 'Uint16Array']),
  bytes: z.instanceof(Uint8Array),
}) as z.ZodType<Packed, Packed>

export const labelList = z
  .array(
    z.object({
      value: z.int().min(1).max(65535),
      name: z.string().trim().min(1).max(200),
      layer: z.int().min(0),
      colour: z
        .string()
        .regex(/^#[0-9a-f]{6}$/i)
        .optional(),
    }),
  )
  .readonly()

/** Everything about the mask being edited except its voxels. */
export const editHeader = z.object({
  kind: z.enum(['tumour', 'brain']),
  reader: z.string().trim().max(100),
  sequence: z.string().nullable(),
  labels: labelList,
  mirrorShiftMm: point.optional(),
  /** The segmenter whose mask the edits began from. */
  segmenter: z.string().max(200).optional(),
})
export type EditHeader = z.output<typeof editHeader>

/** Edits that are not a version yet. An exam has one draft at most. */
export interface Draft extends EditHeader {
  readonly key: string
  readonly savedAt: string
}

export interface ViewedExam {
  /** The cohort that holds the patient. */
  readonly cohort: Pick<Cohort, 'id' | 'labels'>
  readonly patient: {
    readonly id: number
    readonly code: string
    readonly exclusion: string | null
  }
  readonly exam: Pick<Exam, 'id' | 'name' | 'scans' | 'segmentations' | 'brainMask'>
  /** All the patient's exams. */
  readonly exams: readonly Pick<Exam, 'id' | 'name'>[]
  /** Oldest first. */
  readonly versions: readonly StoredSegmentation[]
  readonly draft: Draft | null
  /** Whether the exam is currently accepted in Review. */
  readonly accepted: boolean
}

export interface PackedScan extends Packed {
  readonly secondsPerFrame: number | null
  readonly range: Range
}

/** Derived volumes to draw over the scans. They are on the grid of `prepared`. */
export interface Overlays {
  readonly kind: 'regions' | 'maps'
  readonly prepared: PreparedExam
  readonly items: readonly OverlayItem[]
  readonly notes: readonly string[]
}

export interface OverlayItem {
  readonly name: string
  readonly key: string
  /** Set for a region. */
  readonly volumeMm3?: number
}

export const verdict = z.enum(['accepted', 'mend', 'excluded'])
export type Verdict = z.output<typeof verdict>

/** A piece of a mask is stray if it is smaller than this, and further than this from the rest. */
export const strayPiece = { belowMl: 0.5, apartMm: 15 }

/** What a reviewer must confirm before an exam is accepted. */
export const acceptanceWarnings = {
  draft: 'The exam has unsaved edits. Accepting takes the saved mask, without them.',
  noMask: 'The exam has no tumour mask, or an empty one, so studies will leave it out.',
}

export interface ReviewRow {
  readonly examId: number
  readonly patientId: number
  readonly subject: string
  readonly sequences: readonly string[]
  /** Changes with any scan, mask or correction of the exam. */
  readonly inputsKey: string
  /** Null if there is none, or if the exam has changed since it was given. */
  readonly verdict: Verdict | null
  readonly changed: boolean
  /** Why the patient is excluded. */
  readonly exclusion: string | null
  readonly hasDraft: boolean
  readonly labels: readonly Label[]
  readonly tumourMm3: number
  /** Of the main mask; null where there is none. */
  readonly maskStatus: MaskStatus | null
  readonly predictedDice: number | null
  /** Worst first. */
  readonly findings: readonly Pick<QualityScore, 'sequence' | 'concern' | 'summary'>[]
}
