import { vectors } from './vectors'

/** Values of a source column that become one level, or that are missing where `name` is null. */
export interface Merge {
  readonly name: string | null
  readonly values: readonly string[]
}

export interface Column {
  readonly name: string
  /** Covariates are clinical: by default no selector drops them and no penalty shrinks them. */
  readonly role: 'feature' | 'covariate'
  /** One value a row. NaN is missing. */
  readonly values: Float64Array
  /** For a categorical column: the names that its values index. */
  readonly levels?: readonly string[]
  /** The level that the others are compared with. By default, the commonest. */
  readonly reference?: string
  /** How the levels were made, which a model repeats for new patients. */
  readonly merges?: readonly Merge[]
}

/** All that a fitted pipeline may see of the rows it predicts. */
export interface Predictors {
  readonly rowCount: number
  readonly columns: readonly Column[]
  /** The site or scanner of each row. */
  readonly sites?: readonly string[]
}

export interface ClassOutcome {
  readonly kind: 'classes'
  /** With two classes, the second is the positive one. */
  readonly classes: readonly string[]
  /** Indices into `classes`. */
  readonly labels: Int32Array
}

export interface SurvivalOutcome {
  readonly kind: 'survival'
  readonly days: Float64Array
  /** 1 for an event, 0 for censoring. */
  readonly events: Uint8Array
}

export type Outcome = ClassOutcome | SurvivalOutcome

export interface Dataset extends Predictors {
  /** The patient of each row. Folds split patients, never rows. */
  readonly patients: readonly string[]
  /**
   * What each row describes: a patient, an exam or a region. Rows of one sample (its time points or
   * voxels) share an outcome and vote on one prediction.
   */
  readonly samples: readonly string[]
  readonly outcome: Outcome
  /** Row weights; 1 where absent. */
  readonly weights?: Float64Array
  /** The same rows' features from other readers' or perturbed masks, for the robustness filter. */
  readonly replicates?: readonly (readonly Column[])[]
}

type Rows = ArrayLike<number>

/** The rows whose values are finite. */
export function knownRows(values: Float64Array): Int32Array {
  const rows = new Int32Array(values.length)
  let count = 0
  for (let row = 0; row < values.length; row++)
    if (Number.isFinite(values[row])) rows[count++] = row
  return rows.subarray(0, count)
}

export function takeNumbers(
  values: Float64Array,
  rows: Rows,
  taken: Float64Array = new Float64Array(rows.length),
): Float64Array {
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]]
  return taken
}

function takeTexts(values: readonly string[], rows: Rows): string[] {
  return Array.from(rows, (row) => values[row])
}

function takeColumns(columns: readonly Column[], rows: Rows): Column[] {
  const [places, taken] = [Int32Array.from(rows), vectors(columns.length, rows.length)]
  return columns.map((column, j) => {
    const values = takeNumbers(column.values, places, taken[j])
    return column.levels ? { ...column, values } : { name: column.name, role: column.role, values }
  })
}

export function takeOutcome(outcome: Outcome, rows: Rows): Outcome {
  return outcome.kind === 'classes'
    ? { ...outcome, labels: Int32Array.from(rows, (row) => outcome.labels[row]) }
    : {
        kind: 'survival',
        days: takeNumbers(outcome.days, rows),
        events: Uint8Array.from(rows, (row) => outcome.events[row]),
      }
}

/** Copies rows without their outcome: what a held-out fold is predicted from. */
export function takePredictors({ columns, sites }: Predictors, rows: Rows): Predictors {
  return {
    rowCount: rows.length,
    columns: takeColumns(columns, rows),
    sites: sites && takeTexts(sites, rows),
  }
}

/** Copies rows, so that whatever is fitted to them cannot reach the others. */
export function takeRows(dataset: Dataset, rows: Rows): Dataset {
  return {
    ...takePredictors(dataset, rows),
    patients: takeTexts(dataset.patients, rows),
    samples: takeTexts(dataset.samples, rows),
    outcome: takeOutcome(dataset.outcome, rows),
    weights: dataset.weights && takeNumbers(dataset.weights, rows),
    replicates: dataset.replicates?.map((columns) => takeColumns(columns, rows)),
  }
}
