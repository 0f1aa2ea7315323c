import { type Column, type Dataset, takeRows } from '../learning/dataset'

/** A dataset with the other information that validation needs. Models see only the dataset. */
export interface CohortData {
  readonly dataset: Dataset
  /** What the results call each row's sample, where that is not `dataset.samples`. It may repeat. */
  readonly sampleNames?: readonly string[]
  /** Each row's place in the user's table, which is the order that predictions are written in. */
  readonly tableRows?: readonly number[]
  /** Tumour volume by row, in any unit, for the volume-only baseline. NaN is missing. */
  readonly volume?: Float64Array
  /**
   * How each row's scans were acquired: voxel sizes as numbers, and tags such as the scanner's model
   * as categories. Those that predict the outcome join the reference model.
   */
  readonly acquisition?: readonly Omit<Column, 'role'>[]
  /** How many of the dataset's replicates, from the first, are other readers' masks. The rest are perturbed. */
  readonly readerReplicates?: number
  /** Columns that join the covariates in the clinical-only baseline although their role is `feature`. */
  readonly clinicalFeatures?: readonly string[]
  /** Survival by row where the outcome is a class, for Kaplan-Meier curves. NaN days are unknown. */
  readonly survival?: { readonly days: Float64Array; readonly events: Uint8Array }
  /** The clinical variables that `subgroups` may name, by row. Null is missing. */
  readonly variables?: readonly {
    readonly name: string
    readonly values: readonly (string | null)[]
  }[]
}

export function takeCohort(data: CohortData, rows: readonly number[]): CohortData {
  const { dataset, sampleNames, tableRows, volume, acquisition, survival, variables } = data
  const numbers = (values: Float64Array): Float64Array =>
    Float64Array.from(rows, (row) => values[row])
  return {
    ...data,
    dataset: takeRows(dataset, rows),
    sampleNames: sampleNames && rows.map((row) => sampleNames[row]),
    tableRows: tableRows && rows.map((row) => tableRows[row]),
    volume: volume && numbers(volume),
    acquisition: acquisition?.map((column) => ({ ...column, values: numbers(column.values) })),
    survival: survival && {
      days: numbers(survival.days),
      events: Uint8Array.from(rows, (row) => survival.events[row]),
    },
    variables: variables?.map(({ name, values }) => ({
      name,
      values: rows.map((row) => values[row]),
    })),
  }
}
