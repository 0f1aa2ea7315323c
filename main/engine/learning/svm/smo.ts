import { addProducts, addSquaredDistances } from '../../statistics/products'
import { addScaled, dot, vectors } from '../vectors'
import type { Machine, SvmSolver } from './solver'

const CACHED_VALUES = 40_000_000
const MIN_CURVATURE = 1e-12
const STEPS_BETWEEN_SHRINKING = 500
const ROWS_AT_ONCE = 32

/**
 * The similarities between training rows, computed when first needed and remembered: their dot
 * products or, given `gamma`, exp(−gamma × their squared distances).
 */
export class KernelMatrix {
  readonly diagonal: Float64Array
  private readonly rows = new Map<number, Float64Array>()

  constructor(
    private readonly points: readonly Float64Array[],
    private readonly columns: readonly Float64Array[],
    private readonly gamma?: number,
  ) {
    this.diagonal = Float64Array.from(points, (point) => (gamma ? 1 : dot(point, point)))
  }

  row(i: number): Float64Array {
    return this.rows.get(i) ?? this.compute(i)
  }

  private compute(i: number): Float64Array {
    const { points, columns, rows, gamma } = this
    if (rows.size * points.length > CACHED_VALUES) rows.clear()
    // Computing several rows together is much cheaper, if the cache can hold them all.
    const count = points.length ** 2 <= CACHED_VALUES ? ROWS_AT_ONCE : 1
    const first = i - (i % count)
    const some = points.slice(first, first + count)
    const block = vectors(some.length, points.length)
    if (gamma) {
      addSquaredDistances(block, some, columns)
      for (const row of block)
        for (let j = 0; j < row.length; j++) row[j] = Math.exp(-gamma * row[j])
    } else addProducts(block, some, columns)
    block.forEach((row, k) => rows.set(first + k, row))
    return block[i - first]
  }
}

/**
 * Solves the dual of a C-SVM by sequential minimal optimisation, choosing each pair by second-order
 * information (Fan, Chen and Lin, 2005).
 */
export function solveDual(
  kernel: KernelMatrix,
  bounds: Float64Array,
  tolerance: number,
  mostSteps?: number,
): Machine {
  const { diagonal } = kernel
  // An error is the label less the decision value, without the intercept.
  const [lower, upper, weights, errors] = vectors(4, bounds.length)
  const all: number[] = []
  for (let row = 0; row < bounds.length; row++) {
    if (bounds[row] === 0) continue
    all.push(row)
    lower[row] = Math.min(bounds[row], 0)
    upper[row] = Math.max(bounds[row], 0)
    errors[row] = Math.sign(bounds[row])
  }
  let rows = all

  /**
   * Shrinking: sets aside the rows that are stuck at a bound. They are checked again at the end.
   */
  function activeRows(rows: number[], highest: number, lowest: number): number[] {
    return rows.filter(
      (row) =>
        !(weights[row] === upper[row] && errors[row] > highest) &&
        !(weights[row] === lower[row] && errors[row] < lowest),
    )
  }
  function refreshErrors(): void {
    errors.set(bounds.map(Math.sign))
    for (const row of all) if (weights[row] !== 0) addScaled(errors, -weights[row], kernel.row(row))
  }

  let highest = Infinity
  let lowest = -Infinity
  let stepsLeft = mostSteps ?? Math.max(500_000, 1000 * all.length)
  for (; stepsLeft > 0; stepsLeft--) {
    if (stepsLeft % STEPS_BETWEEN_SHRINKING === 0) rows = activeRows(rows, highest, lowest)
    let rising = all[0]
    highest = -Infinity
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]
      if (errors[row] > highest && weights[row] < upper[row]) highest = errors[(rising = row)]
    }
    const near = kernel.row(rising)
    let falling = -1
    let bestGain = 0
    let move = 0
    lowest = Infinity
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]
      const gap = highest - errors[row]
      if (!(weights[row] > lower[row])) continue
      if (errors[row] < lowest) lowest = errors[row]
      if (gap <= 0) continue
      const curvature = Math.max(diagonal[rising] + diagonal[row] - 2 * near[row], MIN_CURVATURE)
      if (gap * gap <= bestGain * curvature) continue
      falling = row
      move = gap / curvature
      bestGain = gap * move
    }
    if (falling < 0 || highest - lowest < tolerance) {
      if (rows.length === all.length) break
      refreshErrors()
      rows = all
      highest = Infinity
      lowest = -Infinity
      continue
    }

    const roomUp = upper[rising] - weights[rising]
    const roomDown = weights[falling] - lower[falling]
    move = Math.min(move, roomUp, roomDown)
    weights[rising] = move === roomUp ? upper[rising] : weights[rising] + move
    weights[falling] = move === roomDown ? lower[falling] : weights[falling] - move
    const far = kernel.row(falling)
    for (let at = 0; at < rows.length; at++)
      errors[rows[at]] -= move * (near[rows[at]] - far[rows[at]])
  }
  return { weights, intercept: (highest + lowest) / 2, converged: stepsLeft > 0 }
}

function decisionValue(kernel: KernelMatrix, { weights, intercept }: Machine, row: number): number {
  return intercept + dot(weights, kernel.row(row))
}

/** Its weights are by row: the decision value of x is intercept + Σ weights[i] × K(row i, x). */
export function dualSolver(kernel: KernelMatrix): SvmSolver {
  return {
    solve: (bounds, tolerance) => solveDual(kernel, bounds, tolerance),
    decide: (machine, row) => decisionValue(kernel, machine, row),
  }
}
