import type { DecimalMark } from './numbers'

/** A row's cells lie together in memory, so all columns are read for this many rows before the next run. */
export const RUN_LENGTH = 32

/** The cells of a file, empty rows included. A cell's text is made only when it is asked for. */
export interface Sheet {
  readonly rowCount: number
  lengthOf(row: number): number
  /** Empty beyond the end of the row. */
  textAt(row: number, column: number): string
  /** Whether a cell within the row holds nothing but space. */
  isBlank(row: number, column: number): boolean
  /** Whether two rows have the same text in a column. */
  agree(row: number, other: number, column: number): boolean
  /**
   * Fast path that parses a column's cells without making strings, for a run of `rows` from
   * `first`. It returns NaN for any cell that is not a plain number with this decimal mark. The
   * next call overwrites the result.
   */
  plainNumbers(
    rows: Int32Array,
    first: number,
    column: number,
    mark: DecimalMark | 'none',
  ): Float64Array
}

export const noNumbers = new Float64Array(RUN_LENGTH).fill(NaN)

export function sheetOfTexts(rows: readonly (readonly string[])[]): Sheet {
  const textAt = (row: number, column: number): string => rows[row][column] ?? ''
  return {
    rowCount: rows.length,
    lengthOf: (row) => rows[row].length,
    textAt,
    agree: (row, other, column) => textAt(row, column) === textAt(other, column),
    isBlank: (row, column) => rows[row][column].trim() === '',
    plainNumbers: () => noNumbers,
  }
}
