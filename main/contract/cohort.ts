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
  /** The scan's key before defacing. It is set even if the scan had no face. */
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
  /** The exam's names for that segmenter's sequences, if they differ. */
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
  /** The registration engine whose result the adjustment corrects. */
  readonly adjustedAfter?: RigidEngine
}

export interface StoredSegmentation {
  readonly id: number
  readonly kind: 'tumour' | 'brain'
  /** Empty for an unnamed reader. */
  readonly reader: string
  readonly version: number
  /** The sequence that it was drawn on, where that is known. */
  readonly sequence: string | null
  /** The volume's content key. Renaming a label does not change it. */
  readonly key: string
  readonly summary: SegmentationSummary
  readonly origin: 'import' | 'edit' | 'automatic'
  /** Whether a person accepted this version in Review. */
  readonly accepted: boolean
  readonly createdAt: string
}

/** `manual` is imported or drawn by hand. The other three started as a segmenter's mask. */
export type MaskStatus = 'manual' | 'automatic' | 'accepted' | 'edited'

/** A variable or an endpoint that is missing has no entry. */
export interface Clinical {
  readonly variables: ReadonlyMap<string, Value>
  readonly survival: ReadonlyMap<string, SurvivalRecord>
}

/** An exam's clinical data are the patient's, overridden by any recorded for this exam. */
export interface Exam extends Clinical {
  readonly id: number
  readonly name: string
  readonly scans: readonly Scan[]
  /**
   * Each reader's latest tumour mask. The main reader, who was stored first, comes first. Automatic
   * masks that nobody has accepted or edited come last, newest first.
   */
  readonly segmentations: readonly StoredSegmentation[]
  /** The latest brain mask that was imported or corrected by hand. */
  readonly brainMask: StoredSegmentation | null
}

/** If clinical data differ between exams, the patient has the first exam's values. */
export interface Patient extends Clinical {
  readonly id: number
  /** The id that the user knows the patient by. */
  readonly code: string
  /**
   * Shared by all the ids of one person, such as `P1-pre` and `P1-post`. A person stays in one
   * fold.
   */
  readonly person: string
  /** Why the patient is left out of studies. Null if the patient is included. */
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
  /** In order of value. A subset has its parent's labels. */
  readonly labels: readonly CohortLabel[]
  /** In order of code, including excluded patients. */
  readonly patients: readonly Patient[]
}

export const defaultCohortName = 'main'

export const defaultExamName = 'baseline'

/** How a cohort's pseudonyms were made, so that a later import can recognise the same people. */
export interface Pseudonymisation {
  /**
   * Listed in a key file, derived from the source's identifiers, or `unknown` for older workspaces.
   */
  readonly by: 'key' | 'id' | 'id and birth date' | 'unknown'
  /**
   * A one-way hash of the key. Null if there is no key, and after a patient is deleted until the
   * key is given again.
   */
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

/** A tag of a diffusion series: each volume's b-value in s/mm², separated by spaces. */
export const bValuesTag = 'DiffusionBValues'

export const adcSequence = 'adc'
