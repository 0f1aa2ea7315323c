import type { Numbers } from './descriptive'

const singularBelow = 1e-10

export interface Inverse {
  /** Row-major and full. */
  readonly values: Float64Array
  readonly rank: number
}

/**
 * A generalised inverse of a positive semi-definite matrix, given by its lower triangle. It uses
 * the sweep operator. As in R, a variable that is collinear with earlier ones gets a row and column
 * of zeros.
 */
export function symmetricInverse(lower: Numbers, size: number): Inverse {
  const a = new Float64Array(size * size)
  for (let j = 0; j < size; j++) {
    for (let k = 0; k <= j; k++) a[j * size + k] = a[k * size + j] = lower[j * size + k]
  }
  let rank = 0
  for (let k = 0; k < size; k++) {
    const pivot = a[k * size + k]
    if (!(pivot > singularBelow * Math.abs(lower[k * size + k]))) {
      for (let j = 0; j < size; j++) a[k * size + j] = a[j * size + k] = 0
      continue
    }
    rank++
    a[k * size + k] = 1
    for (let j = 0; j < size; j++) a[k * size + j] /= pivot
    for (let i = 0; i < size; i++) {
      if (i === k) continue
      const factor = a[i * size + k]
      a[i * size + k] = 0
      for (let j = 0; j < size; j++) a[i * size + j] -= factor * a[k * size + j]
    }
  }
  return { values: a, rank }
}

export function multiply(matrix: Numbers, vector: Float64Array): Float64Array {
  return vector.map((_, j) =>
    vector.reduce((sum, x, k) => sum + matrix[j * vector.length + k] * x, 0),
  )
}

/** v'Av, from the lower triangle of A. */
export function quadraticForm(lower: Numbers, vector: Numbers): number {
  let total = 0
  for (let j = 0; j < vector.length; j++) {
    for (let k = 0; k <= j; k++) {
      total += (j === k ? 1 : 2) * vector[j] * vector[k] * lower[j * vector.length + k]
    }
  }
  return total
}
