import type { Application, Validating } from '../api/models'
import type { Cohort } from '../cohort'
import type { Note } from '../messages'
import type { ExternalValidation, ModelDetails, ModelSummary } from '../model'
import type { PredictionTable, Predictions } from '../model'
import type { NyulScale } from '../preprocessing'
import type { Exclusion, ExamPlan, Reading } from '../run'
import type { TrainingTable } from '../training-table'
import type { ImportedFeatures, PlanValues } from './studies'

/** What a model was trained on. */
export type ModelSource =
  | { readonly runPath: string; readonly scale: NyulScale | null; readonly runId: number }
  | { readonly table: TrainingTable; readonly includeTrainingRows: boolean }

export interface EncodedModel {
  readonly summary: ModelSummary
  readonly text: string
}

export interface ModelOrigin {
  readonly source: ModelSource
  /** The endpoints of a run's cohort. */
  readonly endpoints: readonly string[]
}

export interface PackagedModel {
  /** The file that may be shared. */
  readonly written: ModelSummary
  /** Each version of the model that can predict, the final model first. */
  readonly usable: readonly EncodedModel[]
}

/** A row of a manifest. `failure` says why its files could not be read. */
export interface ManifestRow {
  readonly patient: string
  readonly exam: string | null
  readonly failure: string | null
}

export interface ScanCase {
  readonly name: string
  readonly patient: string
  readonly person: string
  readonly failure: string | null
  /** Null where no image is measured. */
  readonly reading: Reading | null
  /** In the order of `ScanPlan.columns`, as a table would spell them. */
  readonly cells: readonly string[]
}

/**
 * The plan to measure new patients with a model's recipe. Unlike a study's plan, its settings do
 * not depend on the patients.
 */
export interface ScanPlan extends ExamPlan {
  /** Names the manifest or the cohort in messages. */
  readonly source: string
  readonly scale: NyulScale | null
  /**
   * Whether ComBat may estimate a new site from these cases. Each prediction then depends on the
   * other cases.
   */
  readonly estimatesSites: boolean
  /** The clinical variables, the endpoint and any imported features. */
  readonly columns: readonly string[]
  readonly cases: readonly ScanCase[]
  readonly notes: readonly Note[]
}

export type CaseSource =
  | { readonly path: string }
  | {
      readonly plan: ScanPlan
      readonly values: PlanValues
      readonly failures: readonly Exclusion[]
    }

interface Applying<Settings> {
  readonly modelPath: string
  readonly source: CaseSource
  readonly settings: Settings
}

export interface ModelJobs {
  'models.inspect': (input: { path: string }) => ModelDetails
  'models.read': (input: { path: string }) => EncodedModel
  'models.export': (input: {
    modelPath: string
    outPath: string
    format: 'gyrus' | 'onnx'
    includeTrainingRows: boolean
  }) => void
  'models.isManifest': (input: {
    modelPath: string
    path: string
    settings: Application
  }) => boolean
  'models.planScans': (input: {
    modelPath: string
    source: string
    cohort: Cohort
    tables: readonly ImportedFeatures[]
    /** Null means the whole cohort. */
    rows: readonly ManifestRow[] | null
    /** Columns of the manifest that hold no value. */
    blankColumns: readonly string[]
    /** Use every exam, as a prediction does even if the model was trained on first exams. */
    everyExam: boolean
    settings: Application
  }) => ScanPlan
  'models.predict': (input: Applying<Application> & { details: boolean }) => Predictions
  'models.savePredictions': (input: { table: PredictionTable; outPath?: string }) => string
  'models.validate': (input: Applying<Validating> & { trainedOn: readonly string[] | null }) => {
    validation: ExternalValidation
    /** These may name patients, so they are shown and never written. */
    notes: Note[]
    failures: Exclusion[]
  }
}
