import type { Cohort, SurvivalRecord, Value } from './cohort'
import type { CohortLabel } from '../engine/image/cohort-labels'

export interface PatientRow {
  readonly id: number
  readonly code: string
  readonly person: string
  readonly exclusion: string | null
  readonly exams: readonly {
    readonly id: number
    readonly name: string
    readonly sequences: readonly string[]
    /** The reader of each segmentation. Empty for an unnamed reader. */
    readonly readers: readonly string[]
    /** Whether the main mask is automatic and not yet accepted. */
    readonly isAutomatic: boolean
  }[]
  /** In the order of the listing's variables. */
  readonly values: readonly (Value | null)[]
  /** In the order of the listing's endpoints. */
  readonly survival: readonly (SurvivalRecord | null)[]
}

/** A cohort as a table, small enough to send to the window at once. */
export interface CohortListing extends Omit<Cohort, 'patients' | 'labels'> {
  readonly sequences: readonly string[]
  /** Each with the number of segmentations that hold it. */
  readonly labels: readonly (CohortLabel & { readonly count: number })[]
  readonly rows: readonly PatientRow[]
}

/** What a cohort holds besides its table of patients. */
export interface CohortContents {
  readonly featureTables: readonly {
    readonly name: string
    readonly featureCount: number
    readonly patientIds: readonly number[]
  }[]
  readonly isPseudonymised: boolean
}
