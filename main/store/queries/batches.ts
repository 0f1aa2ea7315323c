/** SQLite binds at most 32,766 values in a statement, and no table here has 16 columns. */
const rowsPerStatement = 2000

/** Splits rows, or the keys of an `in` list, into as many statements as they need. */
export function* batches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    yield rows.slice(start, start + rowsPerStatement)
  }
}
