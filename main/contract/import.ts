import * as z from 'zod'
import { labelNaming } from '../engine/image/labels'
import { maskPlacement } from '../engine/image/mask-grid'
import type { Grid } from '../engine/image/volume'
import { fileToWrite } from './api/paths'
import type { CohortName, SurvivalRecord, Value, Variable } from './cohort'
import type { FoundExam } from './folder'
import type { DicomSelection } from './images'
import type { Note } from './messages'
import type { CaseFailure } from './tasks'

export const cohortChoice = z
  .union([z.int(), z.string().trim().min(1).max(200)])
  .optional()
  .describe("A cohort's name or id. By default, the workspace's only cohort.")

/** The settings that folder imports and table imports share. */
export const importSettings = z.strictObject({
  cohort: cohortChoice,
  labels: labelNaming.optional(),
  maskPlacement: maskPlacement.optional(),
  keepEmptyMasks: z
    .boolean()
    .optional()
    .describe(
      'Take an empty tumour mask to mean that there is no tumour, as after a complete response.',
    ),
  keyPath: fileToWrite
    .optional()
    .describe(
      'A table, outside the workspace, that keeps each id with its pseudonym. New patients are added to it.',
    ),
  yes: z
    .boolean()
    .default(false)
    .describe("Continue, even if this replaces scans or may mix two sources' patients."),
})

export type ImportSettings = z.output<typeof importSettings>

export interface PlannedImage {
  readonly path: string
  readonly dicom?: DicomSelection
  /** Used in messages in place of the path, if the path may contain a name. */
  readonly shownAs?: string
}

export interface PlannedMask extends PlannedImage {
  readonly kind: 'tumour' | 'brain'
  readonly reader: string
  /** The sequence that it was drawn on and that scan's grid, where the file says so. */
  readonly sequence?: string
  readonly grid?: Grid
}

/** One patient's row, or one exam's. */
export interface PlannedRow {
  readonly patient: string
  /** In a table, null means a row about the whole patient, whose images go to the baseline exam. */
  readonly exam: string | null
  /** The exam as found in a folder. Its final name depends on the cohort's exams. */
  readonly found?: FoundExam
  readonly values: readonly (Value | null)[]
  readonly survival: readonly (SurvivalRecord | null)[]
  readonly features: Float64Array
  readonly scans: readonly (PlannedImage & { readonly sequence: string })[]
  readonly masks: readonly PlannedMask[]
}

/** Which ids are the same person, according to the table or the user. */
export interface StatedPeople {
  readonly people: readonly (readonly [code: string, person: string])[]
  /** The person names may be original ids, and must not be stored. */
  readonly isSecret: boolean
  /** The user stated this grouping, so it overrides all other evidence. */
  readonly isFinal: boolean
}

/** What a folder or a table would put in the workspace. */
export interface ImportPlan<Row extends PlannedRow = PlannedRow> {
  readonly variables: readonly Variable[]
  readonly endpoints: readonly string[]
  readonly featureNames: readonly string[]
  /**
   * Columns with no value. They create no variable, but clear values that the same table gave
   * before.
   */
  readonly emptyNames: readonly string[]
  /** Whether exams are named by their days from the patient's first date in this table. */
  readonly examsByDate: boolean
  /** A patient's exams come earliest first. */
  readonly rows: readonly Row[]
  readonly stated?: StatedPeople
}

/** The kinds of change that an import makes, as they are counted to the user. */
export const changeNames = {
  patients: 'new patient(s)',
  exams: 'new exam(s)',
  scans: 'new scan(s)',
  replacedScans: 'replaced scan(s)',
  restoredImages: 'damaged image(s) restored',
  segmentations: 'new mask(s)',
  renamedSegmentations: 'mask(s) with new label names',
  values: 'new value(s)',
  replacedValues: 'replaced value(s)',
  featureRows: 'new row(s) of features',
  replacedFeatureRows: 'replaced row(s) of features',
}

/** All counts are 0 if the same data were already imported. */
export type ImportChanges = Readonly<Record<keyof typeof changeNames, number>>

/** What an import would do to its cohort. */
export interface ImportEffects {
  readonly changes: ImportChanges
  /** If there are any, the import needs the user's confirmation. */
  readonly questions: readonly Note[]
  readonly notes: readonly Note[]
}

export interface ImportResult {
  readonly cohort: CohortName
  /** The codes of the patients in the source. The cohort may have others. */
  readonly patients: readonly string[]
  /** The source's exams, for the patients who have images in it. */
  readonly exams: readonly { readonly patient: string; readonly exam: string }[]
  readonly changes: ImportChanges
  /** What could not be read. The rest was imported. */
  readonly failures: readonly CaseFailure[]
}
