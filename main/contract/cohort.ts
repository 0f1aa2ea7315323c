import type { CohortLabel } from '../engine/image/cohort-labels'
import type { CountedLabel } from '../engine/image/labels'
import type { Grid, Vec3 } from '../engine/image/volume'
import type { Adjustment } from '../engine/registration/route'
import type { TechnicalTags } from './images'
import type { RigidEngine } from './preprocessing'

export type Value = number | string

export interface Variable {
  readonly name: string
  readonly type: 'number' | 'category' | 'text'
}

export interface SurvivalRecord {
  readonly days: number
  /** False for a patient who was censored. */
  readonly event: boolean
}

export interface ScanSummary {
  readonly grid: Grid
  /** More than 1 for a dynamic series. */
  readonly frames: number
  readonly secondsPerFrame?: number | null
  /** Its key before Gyrus removed its face, or found that it had none. */
  readonly defacedFrom?: string
}

export interface SegmentationSummary {
  readonly grid: Grid
  /** The stored file's values, with the cohort's names and colours, which override the file's. */
  readonly labels: readonly CountedLabel[]
  /** How far the mirrored region was moved by hand. */
  readonly mirrorShiftMm?: Vec3
  /** The segmenter that made this mask, or the mask that it was edited from. */
  readonly segmenter?: string
  /** The Dice that the segmenter expects of an automatic mask, from 0 to 1. */
  readonly predictedDice?: number
  /** What the exam calls that segmenter's sequences, where it has other names for them. */
  readonly sequenceNames?: { study: string; cohort: string }[]
}

export interface Scan {
  readonly id: number
  readonly sequence: string
  /** The volume's content key. */
  readonly key: string
  readonly summary: ScanSummary
  readonly tags: TechnicalTags
  readonly adjustment: Adjustment | null
  /** Whose registration the adjustment corrects, if there is one. */
  readonly adjustedAfter?: RigidEngine
}

export interface StoredSegmentation {
  readonly id: number
  readonly kind: 'tumour' | 'brain'
  /** Empty where none was named. */
  readonly reader: string
  readonly version: number
  /** The sequence that it was drawn on, where that is known. */
  readonly sequence: string | null
  /** The volume's content key. Renaming a label does not change it. */
  readonly key: string
  readonly summary: SegmentationSummary
  readonly origin: 'import' | 'edit' | 'automatic'
  /** Whether a person accepted this very version in Review. */
  readonly accepted: boolean
  readonly createdAt: string
}

/** `manual` was imported or drawn. The others began with a segmenter. */
export type MaskStatus = 'manual' | 'automatic' | 'accepted' | 'edited'

/** A variable or an endpoint that is missing has no entry. */
export interface Clinical {
  readonly variables: ReadonlyMap<string, Value>
  readonly survival: ReadonlyMap<string, SurvivalRecord>
}

/** Its clinical data are its patient's, and those recorded for this exam alone. */
export interface Exam extends Clinical {
  readonly id: number
  readonly name: string
  readonly scans: readonly Scan[]
  /**
   * The latest tumour labels of each reader. The main reader, who was stored first, is first.
   * Automatic masks that nobody has accepted or edited come last, and of those the newest first.
   */
  readonly segmentations: readonly StoredSegmentation[]
  /** The latest brain mask that was imported or corrected by hand. */
  readonly brainMask: StoredSegmentation | null
}

/** Where clinical data differ between exams, the patient's are those of the first. */
export interface Patient extends Clinical {
  readonly id: number
  /** The id that the user knows the patient by. */
  readonly code: string
  /** Shared by all the ids of one person, such as `P1-pre` and `P1-post`. Folds keep a person whole. */
  readonly person: string
  /** Why the patient is left out of studies; null for one who is not. */
  readonly exclusion: string | null
  readonly exams: readonly Exam[]
}

export interface CohortName {
  readonly id: number
  readonly name: string
  /** For a subset, the cohort that holds its patients. */
  readonly parentId: number | null
}

export interface Cohort extends CohortName {
  readonly variables: readonly Variable[]
  readonly endpoints: readonly string[]
  /** In order of value. A subset has those of its parent. */
  readonly labels: readonly CohortLabel[]
  /** In order of code, the excluded among them. */
  readonly patients: readonly Patient[]
}

export const defaultCohortName = 'main'

export const defaultExamName = 'baseline'

/** What a cohort remembers of its pseudonyms, so that a later import finds the same people. */
export interface Pseudonymisation {
  /** They are listed in a key, or derived from the source, or were made before this was recorded. */
  readonly by: 'key' | 'id' | 'id and birth date' | 'unknown'
  /** One-way. Null with no key, and from the deletion of a patient until the key is next given. */
  readonly keyFingerprint: string | null
}

/** One change to a clinical value, made by hand or by a later table. */
export interface Edit {
  readonly examId: number | null
  readonly kind: 'variable' | 'survival'
  readonly name: string
  readonly before: Value | SurvivalRecord | null
  readonly after: Value | SurvivalRecord | null
  readonly origin: 'import' | 'edit'
  readonly reason: string
  readonly createdAt: string
}

/** Among a diffusion series' tags: the b-value of each volume in s/mm², with spaces between. */
export const bValuesTag = 'DiffusionBValues'

export const adcSequence = 'adc'
