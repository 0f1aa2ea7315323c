import type { InputSummary } from '../engine/model/distribution'
import type { Driver } from '../engine/model/drivers'
import type { ExternalValidation } from '../engine/model/external-validation'
import type { Performance } from '../engine/model/performance'
import type { Note } from './messages'
import type { Versions } from '../engine/table'
import type { Recipe } from './study'

export type { Drift, InputSummary } from '../engine/model/distribution'
export type { Characteristic } from '../engine/model/external-validation'
export type { Driver, ExternalValidation, Performance }

export const modelFileName = 'model.gyrus'
/** The column names used in a run's features.csv and in a manifest. */
export const mainEndpointColumns = { time: 'survival_days', event: 'event' } as const
export const validationFiles = { report: 'report.html', results: 'results.json' } as const

export interface ModelSummary {
  /** The SHA-256 of the file's content. */
  readonly fingerprint: string
  readonly name: string
  readonly question: string
  readonly gyrusVersion: string
  /** With two, the second is the positive one. Empty for survival. */
  readonly classes: readonly string[]
  /**
   * If there are several, they vote. If there are none, the model was withheld and the file cannot
   * predict.
   */
  readonly members: readonly { readonly arm: string; readonly model: string }[]
  /** A model that contains training rows is exported only if the user explicitly asks. */
  readonly holdsTrainingRows: boolean
  /** Set if this is not the model that gave its run's headline. Always show it. */
  readonly notice: string | null
  /** Set where it was trained on synthetic patients. */
  readonly synthetic?: true
  readonly performance: Performance
  readonly patients: number
  /** Whether it has a recipe. If not, it applies only to tables. */
  readonly readsImages: boolean
  /** The sequences that its recipe reads. Empty if the recipe measures only masks. */
  readonly sequences: readonly string[]
}

/** The last external validation of a model of the workspace. */
export interface KeptValidation {
  readonly validation: ExternalValidation
  readonly reportPath: string
  /** Null where the patients came from a file. */
  readonly cohortName: string | null
  readonly createdAt: string
}

export interface ListedModel extends ModelSummary {
  readonly id: number
  readonly runId: number | null
  readonly createdAt: string
}

export interface ModelDetails extends ModelSummary {
  readonly inputs: readonly InputSummary[]
  /** The sites that ComBat was fitted to. */
  readonly sites: readonly string[]
  readonly horizonsDays: readonly number[]
  /** The probability above which the positive class is predicted. Null for the most probable class. */
  readonly threshold: number | null
  readonly recipe: Recipe | null
  /** The versions of the algorithms that its recipe uses. */
  readonly versions: Versions
}

export interface PredictedCase {
  readonly id: string
  readonly patient: string
  /** Why there is no prediction. The rest is then null or empty. */
  readonly failure: string | null
  readonly prediction: string | null
  /** In the order of the model's classes. */
  readonly probabilities: readonly number[]
  /** A percentile, 0 to 1, among the training patients. */
  readonly risk: number | null
  /** At each of `Predictions.curveDays`. */
  readonly survival: readonly number[]
  /** The strongest first. Empty unless details were asked for. */
  readonly drivers: readonly Driver[]
  /** The inputs that are far from their training mean, or have a category not seen in training. */
  readonly outside: readonly string[]
  /** How many inputs had no value, and were filled in. */
  readonly missing: number
}

export interface PredictionTable {
  readonly header: string[]
  readonly rows: (string | number | null)[][]
}

export interface Predictions {
  readonly model: ModelSummary
  /** From day 0. Empty for classes. */
  readonly curveDays: readonly number[]
  /** One for each sample, in the order of the input. */
  readonly cases: readonly PredictedCase[]
  /** What is printed or saved: a row for each row of the input. */
  readonly table: PredictionTable
  readonly notes: readonly Note[]
}
