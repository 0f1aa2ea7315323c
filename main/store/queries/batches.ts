/** SQLite would bind 32,766 values, but the query builder makes objects for each, which add up. */
const rowsPerStatement = 200

/** Splits rows, or the keys of an `in` list, into as many statements as they need. */
export function* batches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    yield rows.slice(start, start + rowsPerStatement)
  }
}
