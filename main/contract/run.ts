import type { Label, Vec3 } from '../engine/image/volume'
import type { SurvivalRecord, Value, Variable } from './cohort'
import type { Note } from './messages'
import type { Needs, NyulScale, PreparedExam, QualityScore, SourceExam } from './preprocessing'
import type { Headline, Results } from './results'
import type { MaskCounts } from './segmenting'
import type { Recipe, Study } from './study'

export interface Scanner {
  readonly manufacturer?: Value
  readonly model?: Value
  readonly fieldStrengthTesla?: Value
}

/** One exam with one reader's segmentation. */
export interface PlannedExam extends SourceExam {
  readonly labels: readonly Label[]
  /** The values of the labels that are each a sample. Null if the whole exam is one sample. */
  readonly sampleLabels: readonly number[] | null
  readonly mirrorShiftMm: Vec3 | null
  readonly baselineFrames: readonly [number, number] | null
  /** The patient's code and the exam's name. Plans of release 0.1.0 lack them. */
  readonly names?: { readonly patient: string; readonly exam: string }
  /** By sequence, where the scans' tags say. */
  readonly scanners?: Readonly<Partial<Record<string, Scanner>>>
}

/** Indices into `ExamPlan.exams`. */
export interface Reading {
  readonly exam: number
  /** The patient's first exam, where deltas are taken over exams. */
  readonly baseline: number | null
}

/** A patient, or one of their exams if every exam is a sample. */
export interface PlannedCase {
  readonly patient: string
  readonly patientId: number
  readonly examId: number | null
  readonly name: string
  /** The main reader's first. Empty where no image is measured. */
  readonly readings: readonly Reading[]
  /** In the order of `RunPlan.variables`. */
  readonly values: readonly (Value | null)[]
  /** An index into `RunPlan.classes`, where a variable gives the class. */
  readonly label: number | null
  readonly survival: SurvivalRecord | null
  /** In the order of `RunPlan.importedFeatures`. NaN is missing, and JSON makes it null. */
  readonly imported: readonly (number | null)[]
}

export interface Exclusion {
  readonly patient: string
  /**
   * If `patient` names a visit or exam: the person that it belongs to, as in `PlannedCase.patient`.
   */
  readonly person?: string
  readonly reason: string
}

/** Limits a run to the patients of a manifest, leaving out the rest of the cohort. */
export interface Selection {
  readonly patients: readonly string[]
  /** If a patient has exams in this list, their other exams are not used. */
  readonly exams?: readonly { readonly patient: string; readonly exam: string }[]
  /** Those whose files could not be imported. */
  readonly unreadable: readonly string[]
}

/** What is to be measured. Plain JSON, which needs no database. */
export interface ExamPlan {
  /** With the sequences that were chosen for this cohort. */
  readonly recipe: Recipe
  readonly needs: Needs
  /** The exams with the main reader's masks come first. */
  readonly exams: readonly PlannedExam[]
  readonly mainExamCount: number
  /** 0, followed by the replicates' margins. */
  readonly marginsMm: readonly number[]
}

/** A study planned on a snapshot of a cohort: all that is needed to repeat a run. */
export interface RunPlan extends ExamPlan {
  readonly format: 1
  /** The study as the user gave it. */
  readonly study: Study
  /** The study's analysis, with `{sequence}` arms expanded and absent subgroups dropped. */
  readonly analysis: Study['analysis']
  readonly cohort: { readonly id: number; readonly name: string; readonly patients: number }
  readonly selection: Selection | null
  readonly classes: readonly string[]
  /** The variables that the run uses or describes. */
  readonly variables: readonly Variable[]
  readonly covariates: readonly string[]
  readonly site: string | null
  /** The variable or imported feature that gives the tumour volume, where it is not measured. */
  readonly volume?: string
  readonly importedFeatures: readonly string[]
  /** For an imported feature of categories, the names that its values index. */
  readonly importedLevels?: Readonly<Record<string, readonly string[]>>
  readonly featureCount: number
  /** Counts of the main readers' masks. Absent from plans made before segmenters existed. */
  readonly masks?: MaskCounts
  readonly cases: readonly PlannedCase[]
  readonly exclusions: readonly Exclusion[]
  readonly notes: readonly Note[]
}

/** The patients whom the measured features showed to be copies of others. */
export interface Copies {
  readonly patients: number
  readonly notes: readonly string[]
}

export interface StudyCheck {
  /** What is missing and how to solve it. If there are any, the study cannot run. */
  readonly problems: readonly Note[]
  readonly notes: readonly Note[]
  readonly patients: number
  readonly exclusions: readonly Exclusion[]
  readonly sequences: readonly string[]
  readonly featureCount: number
}

/** Something that happened to some of a run's exams. */
export interface CountedNote {
  readonly text: string
  readonly exams: number
  /** The first few affected exams, unless all were affected. Older runs lack this. */
  readonly subjects?: readonly string[]
}

/** A log of what happened during a run, for the report. */
export interface RunAccount {
  readonly format: 1
  readonly failures: readonly Exclusion[]
  /** What preprocessing and extraction did, and to how many exams. */
  readonly notes: readonly CountedNote[]
  /** Why some values are missing. */
  readonly missing: readonly CountedNote[]
  readonly quality: readonly (QualityScore & { readonly subject: string })[]
  readonly scale: NyulScale | null
  readonly exams: number
  /** How many exams were measured in this run. The rest came from the cache. */
  readonly extracted: number
}

export interface RunSummary {
  readonly id: number
  readonly name: string
  readonly cohortId: number | null
  readonly cohortName: string
  readonly seed: number
  readonly gyrusVersion: string
  readonly state: 'running' | 'done' | 'failed' | 'cancelled'
  readonly headline: Headline | null
  readonly fault: string | null
  readonly createdAt: string
  readonly endedAt: string | null
}

/** The summary that is shown when a run ends. */
export interface RunEnding extends Pick<RunAccount, 'exams' | 'extracted'> {
  readonly id: number
  readonly verdict: string
}

/** What is known of any finished run. */
export interface FinishedRun extends RunSummary {
  readonly study: Study
  readonly account: RunAccount
  readonly notes: readonly string[]
  readonly exclusions: readonly Exclusion[]
  /**
   * The patient id for each case name and person name. Each visit of a person may be a separate
   * patient.
   */
  readonly patients: readonly { readonly name: string; readonly id: number }[]
}

export interface RunDetails extends FinishedRun {
  readonly results: Results
}

/** A run with no outcome. Its description is among the facts of its report. */
export interface DescriptiveRun extends FinishedRun {
  readonly results?: undefined
  readonly summary: string
}

/** What has changed since a run: the patients of its cohort, and the statistical method. */
export interface Staleness {
  readonly changed: readonly string[]
  readonly added: readonly string[]
  readonly removed: readonly string[]
  readonly olderMethod?: true
}

/** How the data of a run differ from those of another. */
export interface DataChange {
  readonly onlyHere: readonly string[]
  readonly onlyThere: readonly string[]
  /** Of the patients in both: what differs, such as "The mask", and for whom. */
  readonly changed: readonly { readonly what: string; readonly patients: readonly string[] }[]
}

/** The files in a run's folder, beside the results. */
export const runFiles = {
  plan: 'plan.json',
  account: 'account.json',
  study: 'study.yaml',
  features: 'features.csv',
  measurements: 'measurements.csv',
  results: 'results.json',
  predictions: 'predictions.csv',
} as const

/** A prepared exam, with the file of each of its volumes by key. */
export interface ExamFiles {
  readonly exam: PlannedExam
  readonly prepared: PreparedExam
  readonly paths: Readonly<Record<string, string>>
}
