import { dot } from './vectors'

/** A pivot under this share of its diagonal is rounding error. */
const SINGULAR = 1e-14

/**
 * Replaces the lower triangle of a positive semi-definite matrix by L, where LL′ is the matrix. A
 * variable that earlier ones determine gets an infinite pivot, and so is 0 in every solution.
 */
export function cholesky(rows: readonly Float64Array[]): void {
  rows.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = (row[j] - dot(row, rows[j], j)) / rows[j][j]
    const pivot = row[i] - dot(row, row, i)
    row[i] = pivot > SINGULAR * row[i] ? Math.sqrt(pivot) : Infinity
  })
}

/** Replaces b by the x for which LL′x = b. */
export function solveCholesky(rows: readonly Float64Array[], b: Float64Array): void {
  rows.forEach((row, i) => (b[i] = (b[i] - dot(row, b, i)) / row[i]))
  for (let i = rows.length - 1; i >= 0; i--) {
    const row = rows[i]
    const x = (b[i] /= row[i])
    for (let j = 0; j < i; j++) b[j] -= x * row[j]
  }
}
