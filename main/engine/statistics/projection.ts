import { addScaled, dot } from '../learning/vectors'
import { sum } from './descriptive'
import { chiSquareTail } from './distributions'

/**
 * A residual shorter than this share of its column is rounding error: the column is collinear with
 * the others.
 */
const roundingError = 1e-8

/**
 * Orthonormal columns. Subtracting a column's projections on them gives its least-squares residual.
 */
export type Basis = readonly Float64Array[]

export function residualOf(values: Float64Array, basis: Basis): Float64Array {
  const residual = values.slice()
  for (const direction of basis) addScaled(residual, -dot(residual, direction), direction)
  return residual
}

/** By Gram and Schmidt's method: the directions of `columns` that `basis` does not have yet. */
export function newDirections(columns: readonly Float64Array[], basis: Basis = []): Basis {
  const all = [...basis]
  for (const column of columns) {
    const residual = residualOf(column, all)
    const length = Math.sqrt(dot(residual, residual))
    if (length > roundingError * Math.sqrt(dot(column, column)))
      all.push(residual.map((value) => value / length))
  }
  return all.slice(basis.length)
}

/** The p-value of the score test that two sets of columns are unrelated, adjusted for `basis`. */
export function partialAssociation(
  first: readonly Float64Array[],
  second: readonly Float64Array[],
  basis: Basis,
): number {
  const [left, right] = [first, second].map((columns) => newDirections(columns, basis))
  const squaredCorrelations = sum(left.flatMap((a) => right.map((b) => dot(a, b) ** 2)))
  const cases = first[0].length - basis.length
  return chiSquareTail(cases * squaredCorrelations, left.length * right.length)
}
