/**
 * SQLite allows 32,766 values per statement, but the query builder allocates objects for each, so
 * keep batches small.
 */
const rowsPerStatement = 200

/** Splits rows, or the keys of an `in` list, into batches of one statement each. */
export function* batches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    yield rows.slice(start, start + rowsPerStatement)
  }
}
