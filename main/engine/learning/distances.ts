import { addSquaredDistances } from '../statistics/products'
import { vectors } from './vectors'

const QUERIES_AT_ONCE = 64

/** Calls `visit` for each query, with its squared distance to every row of the columns. */
export function eachDistances(
  queries: readonly Float64Array[],
  columns: readonly Float64Array[],
  rowCount: number,
  visit: (distances: Float64Array, query: number) => void,
): void {
  const targets = vectors(Math.min(QUERIES_AT_ONCE, queries.length), rowCount)
  for (let first = 0; first < queries.length; first += QUERIES_AT_ONCE) {
    const some = queries.slice(first, first + QUERIES_AT_ONCE)
    const distances = some.map((_, i) => targets[i].fill(0))
    addSquaredDistances(distances, some, columns)
    distances.forEach((own, i) => visit(own, first + i))
  }
}
