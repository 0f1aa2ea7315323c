import { indices } from '../../statistics/descriptive'
import { addScaled } from '../vectors'
import type { Machine, SvmSolver } from './solver'

const CACHED_VALUES = 40_000_000
const LEAST_CURVATURE = 1e-12
const STEPS_BETWEEN_SHRINKING = 500

/** The similarities between training rows, computed a row at a time and remembered. */
export class KernelMatrix {
  readonly diagonal: Float64Array
  private readonly rows = new Map<number, Float64Array>()

  constructor(
    private readonly points: readonly Float64Array[],
    private readonly similarity: (a: Float64Array, b: Float64Array) => number,
  ) {
    this.diagonal = Float64Array.from(points, (point) => similarity(point, point))
  }

  row(i: number): Float64Array {
    const { points, rows } = this
    let row = rows.get(i)
    if (row) return row
    if (rows.size * points.length > CACHED_VALUES) rows.clear()
    row = new Float64Array(points.length)
    for (let j = 0; j < points.length; j++)
      row[j] = rows.get(j)?.[i] ?? this.similarity(points[i], points[j])
    rows.set(i, row)
    return row
  }
}

/**
 * Solves the dual of a C-SVM by sequential minimal optimisation, choosing each pair by second-order
 * information (Fan, Chen and Lin, 2005).
 */
function solveDual(kernel: KernelMatrix, bounds: Float64Array, tolerance: number): Machine {
  const all = indices(bounds.length).filter((row) => bounds[row] !== 0)
  let rows: Int32Array = all
  const { diagonal } = kernel
  const lower = bounds.map((bound) => Math.min(bound, 0))
  const upper = bounds.map((bound) => Math.max(bound, 0))
  const weights = new Float64Array(bounds.length)
  /** The label less the decision value, without the intercept. */
  const errors = bounds.map(Math.sign)

  /** Sets aside the rows that are pressed against a bound. They are checked again at the end. */
  function stillInPlay(rows: Int32Array, highest: number, lowest: number): Int32Array {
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

  let [highest, lowest] = [Infinity, -Infinity]
  let stepsLeft = Math.max(500_000, 1000 * all.length)
  for (; stepsLeft > 0; stepsLeft--) {
    if (stepsLeft % STEPS_BETWEEN_SHRINKING === 0) rows = stillInPlay(rows, highest, lowest)
    let rising = all[0]
    highest = -Infinity
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]
      if (errors[row] > highest && weights[row] < upper[row]) highest = errors[(rising = row)]
    }
    const near = kernel.row(rising)
    let [falling, bestGain, move] = [-1, 0, 0]
    lowest = Infinity
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]
      const gap = highest - errors[row]
      if (!(weights[row] > lower[row])) continue
      if (errors[row] < lowest) lowest = errors[row]
      if (gap <= 0) continue
      const curvature = Math.max(diagonal[rising] + diagonal[row] - 2 * near[row], LEAST_CURVATURE)
      if (gap * gap <= bestGain * curvature) continue
      falling = row
      move = gap / curvature
      bestGain = gap * move
    }
    if (falling < 0 || highest - lowest < tolerance) {
      if (rows.length === all.length) break
      refreshErrors()
      ;[rows, highest, lowest] = [all, Infinity, -Infinity]
      continue
    }

    const [roomUp, roomDown] = [upper[rising] - weights[rising], weights[falling] - lower[falling]]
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
  let value = intercept
  for (let i = 0; i < weights.length; i++)
    if (weights[i] !== 0) value += weights[i] * kernel.row(i)[row]
  return value
}

/** Its weights are by row: the decision value of x is intercept + Σ weights[i] × K(row i, x). */
export function dualSolver(kernel: KernelMatrix): SvmSolver {
  return {
    solve: (bounds, tolerance) => solveDual(kernel, bounds, tolerance),
    decide: (machine, row) => decisionValue(kernel, machine, row),
  }
}
