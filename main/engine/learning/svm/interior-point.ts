// A linear C-SVM by Mehrotra's (1992) interior-point method, in the form of Ferris and Munson (2002):
// each step solves for the columns' weights, in work that is linear in the rows. It takes a few
// dozen steps, whatever the cost, the columns' scales and the overlap of the classes.
import { order, sum } from '../../statistics/descriptive'
import { addSymmetricProducts } from '../../statistics/products'
import { cholesky, solveCholesky } from '../cholesky'
import { addScaled, dot, range, transpose, vectors } from '../vectors'
import type { Machine } from './solver'

const MAX_STEPS = 200
/** A step goes at most this fraction of the way to the nearest bound. */
const STEP_FRACTION = 0.99
/** The weights' error can be as large as the root of the duality gap, so the gap is closed further. */
const FINER = 1e-5

/** By row, and all positive. At the optimum, pull × slack and room × hinge are 0. */
interface Rows {
  /** The Lagrange multiplier, and the cost minus the multiplier. */
  readonly pull: Float64Array
  readonly room: Float64Array
  /** How far the row is beyond its margin, and short of it. */
  readonly slack: Float64Array
  readonly hinge: Float64Array
}

const parts = ['pull', 'room', 'slack', 'hinge'] as const

function rowsOf(count: number): Rows {
  const [pull, room, slack, hinge] = vectors(parts.length, count)
  return { pull, room, slack, hinge }
}

class Problem {
  /** Of the columns, and last the intercept, which is not penalised. */
  readonly weights: Float64Array
  private readonly columns: Float64Array[]
  private readonly weighted: Float64Array[]
  private readonly hessian: Float64Array[]
  private readonly signs: Float64Array
  private readonly now: Rows
  private readonly change: Rows
  /** By row: how much its pull falls as its margin grows. */
  private readonly give: Float64Array

  /** Each point ends in a 1. */
  constructor(
    private readonly points: readonly Float64Array[],
    bounds: Float64Array,
  ) {
    const size = points[0].length
    this.weights = new Float64Array(size)
    this.columns = transpose(points, size)
    this.weighted = vectors(size, points.length)
    this.hessian = vectors(size, size)
    this.signs = bounds.map(Math.sign)
    this.give = new Float64Array(points.length)
    this.change = rowsOf(points.length)
    // Here slack − hinge is the margin less 1, and every step keeps it so.
    const half = bounds.map((bound) => Math.abs(bound) / 2)
    const [slack, hinge] = [1, 2].map((start) => new Float64Array(points.length).fill(start))
    this.now = { pull: half, room: half.slice(), slack, hinge }
  }

  /** The duality gap, as a share of the loss. */
  relativeGap(): number {
    const { pull, room, hinge } = this.now
    const penalised = this.weights.subarray(0, -1)
    return this.gapAfter(0) / (dot(penalised, penalised) / 2 + dot(pull, hinge) + dot(room, hinge))
  }

  step(): void {
    const { now, change } = this
    this.factorise()
    for (const part of parts) change[part].fill(0)
    const gap = this.gapAfter(0)
    // The predictor step's progress decides how far to stay from the bounds.
    this.aim(0)
    const centring = (this.gapAfter(Math.min(this.reach(), 1)) / gap) ** 3
    const direction = this.aim((centring * gap) / (2 * this.points.length))
    const length = Math.min(STEP_FRACTION * this.reach(), 1)
    addScaled(this.weights, length, direction)
    for (const part of parts) addScaled(now[part], length, change[part])
  }

  private factorise(): void {
    const { columns, weighted, hessian, give } = this
    const { pull, room, slack, hinge } = this.now
    for (let i = 0; i < give.length; i++) give[i] = 1 / (hinge[i] / room[i] + slack[i] / pull[i])
    columns.forEach((column, j) => {
      const target = weighted[j]
      for (let i = 0; i < give.length; i++) target[i] = give[i] * column[i]
      hessian[j].fill(0)[j] = Number(j < columns.length - 1)
    })
    addSymmetricProducts(hessian, weighted, this.points)
    cholesky(hessian)
  }

  /** Newton's step towards products of `target`, corrected by the second order of the last `change`. */
  private aim(target: number): Float64Array {
    const { now, change, give, signs, points } = this
    const pulls = new Float64Array(give.length)
    for (let i = 0; i < give.length; i++) {
      change.slack[i] = (target - change.pull[i] * change.slack[i]) / now.pull[i] - now.slack[i]
      change.hinge[i] = (target - change.room[i] * change.hinge[i]) / now.room[i] - now.hinge[i]
      change.pull[i] = give[i] * (change.slack[i] - change.hinge[i])
      pulls[i] = signs[i] * (now.pull[i] + change.pull[i])
    }
    const direction = Float64Array.from(this.columns, (column) => dot(column, pulls))
    addScaled(direction.subarray(0, -1), -1, this.weights)
    solveCholesky(this.hessian, direction)
    for (let i = 0; i < give.length; i++) {
      const pull = (change.pull[i] -= give[i] * signs[i] * dot(points[i], direction))
      change.room[i] = -pull
      change.slack[i] -= (now.slack[i] * pull) / now.pull[i]
      change.hinge[i] += (now.hinge[i] * pull) / now.room[i]
    }
    return direction
  }

  /** The multiple of `change` at which something would reach 0. */
  private reach(): number {
    let steepest = 0
    for (const part of parts) {
      const [values, changes] = [this.now[part], this.change[part]]
      for (let i = 0; i < values.length; i++)
        if (-changes[i] > steepest * values[i]) steepest = -changes[i] / values[i]
    }
    return 1 / steepest
  }

  private gapAfter(length: number): number {
    const { now, change } = this
    let gap = 0
    for (let i = 0; i < this.give.length; i++)
      gap +=
        (now.pull[i] + length * change.pull[i]) * (now.slack[i] + length * change.slack[i]) +
        (now.room[i] + length * change.room[i]) * (now.hinge[i] + length * change.hinge[i])
    return gap
  }
}

/**
 * The intercept with the lowest hinge loss. The loss is piecewise linear; if its minimum is flat,
 * the middle is returned.
 */
function bestIntercept(decisions: Float64Array, bounds: Float64Array): number {
  const bends = decisions.map((decision, i) => Math.sign(bounds[i]) - decision)
  const inTurn = order(bends)
  const start = sum(bounds.map((bound) => Math.max(bound, 0)))
  const bendAt = (rise: number): number =>
    bends[inTurn.find((i) => (rise -= Math.abs(bounds[i])) <= 0) ?? inTurn[inTurn.length - 1]]
  return (bendAt(start * (1 - 1e-9)) + bendAt(start * (1 + 1e-9))) / 2
}

/** Solves for the column weights. Centre the points first, for precision. */
export function solveInterior(
  points: readonly Float64Array[],
  allBounds: Float64Array,
  tolerance: number,
): Machine {
  const rows = range(allBounds.length).filter((row) => allBounds[row] !== 0)
  const bounds = Float64Array.from(rows, (row) => allBounds[row])
  const extended = vectors(rows.length, points[0].length + 1)
  extended.forEach((point, i) => point.fill(1, -1).set(points[rows[i]]))
  const problem = new Problem(extended, bounds)
  let best = { gap: Infinity, weights: problem.weights.slice(0, -1) }
  for (let step = 0; step < MAX_STEPS && best.gap > Math.max(FINER * tolerance, 1e-13); step++) {
    problem.step()
    const gap = problem.relativeGap()
    if (gap < best.gap) best = { gap, weights: problem.weights.slice(0, -1) }
  }
  const { gap, weights } = best
  const decisions = Float64Array.from(rows, (row) => dot(points[row], weights))
  return { weights, intercept: bestIntercept(decisions, bounds), converged: gap <= tolerance }
}
