import { indices, mean, squaredDeviations, sum } from './descriptive'
import { fisherCritical } from './distributions'
import type { Interval } from './intervals'

// The two-way, single-measurement correlations of Shrout and Fleiss (1979): ICC(2,1) for absolute
// agreement, and ICC(3,1) for consistency, which ignores a constant offset between readers.

export type IccForm = 'agreement' | 'consistency'

export const fewestRowsForIcc = 3

/** The mean squares of a two-way analysis of variance. */
export interface MeanSquares {
  /** The rows that every reader measured. No other row counts. */
  readonly rows: Int32Array
  readonly readers: number
  readonly betweenRows: number
  readonly betweenReaders: number
  readonly error: number
}

export function meanSquaresOf(readings: readonly Float64Array[]): MeanSquares {
  const rows = indices(readings[0].length).filter((row) =>
    readings.every((values) => Number.isFinite(values[row])),
  )
  const [n, k] = [rows.length, readings.length]
  // Subtract the first value, so that a constant feature becomes exactly 0. Its rounding errors
  // could otherwise look like agreement.
  const origin = readings[0][rows[0]]
  const table = readings.map((values) => Array.from(rows, (row) => values[row] - origin))
  const rowSquares =
    k * squaredDeviations(table[0].map((_, i) => mean(table.map((column) => column[i]))))
  const withinReaders = sum(table.map((column) => squaredDeviations(column)))
  return {
    rows,
    readers: k,
    betweenRows: rowSquares / (n - 1),
    betweenReaders: (n * squaredDeviations(table.map(mean))) / (k - 1),
    error: Math.max(withinReaders - rowSquares, 0) / ((n - 1) * (k - 1)),
  }
}

/** NaN where it is undefined: with too few rows, or with values that do not vary. */
export function intraclassCorrelation(squares: MeanSquares, form: IccForm): number {
  const { rows, readers: k, betweenRows, betweenReaders, error } = squares
  if (rows.length < fewestRowsForIcc) return NaN
  const readerBias = form === 'agreement' ? (k * (betweenReaders - error)) / rows.length : 0
  return (betweenRows - error) / (betweenRows + (k - 1) * error + readerBias)
}

/**
 * Satterthwaite's degrees of freedom for the combined reader and error variance, divided by those
 * of the rows.
 */
function agreementDfRatio(squares: MeanSquares): number {
  const { rows, readers: k, betweenReaders, error } = squares
  const n = rows.length
  const icc = intraclassCorrelation(squares, 'agreement')
  const ofReaders = k * icc * betweenReaders
  const ofError = (n * (1 + (k - 1) * icc) - k * icc) * error
  // Work with a ratio, because squaring a feature's mean squares can overflow.
  const share = ofReaders / (ofReaders + ofError)
  return (k - 1) / ((n - 1) * share ** 2 + (1 - share) ** 2) || k - 1
}

/**
 * The 95% interval from the F distribution. Each limit is the correlation that the mean square between
 * rows would give if it were smaller or larger by a critical value. Where some rows are of one patient,
 * the degrees of freedom are those of the `patients`.
 */
export function intraclassInterval(
  squares: MeanSquares,
  form: IccForm,
  patients = squares.rows.length,
): Interval {
  const rowDf = patients - 1
  const errorDf = rowDf * (form === 'agreement' ? agreementDfRatio(squares) : squares.readers - 1)
  const scaledBy = (factor: number): number =>
    intraclassCorrelation({ ...squares, betweenRows: factor * squares.betweenRows }, form)
  return {
    low: scaledBy(1 / fisherCritical(0.025, rowDf, errorDf)),
    high: scaledBy(fisherCritical(0.025, errorDf, rowDf)),
  }
}
