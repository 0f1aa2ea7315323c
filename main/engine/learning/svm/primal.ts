// A linear C-SVM by the augmented Lagrangian method (Yan and Li, 2020), whose work is linear in the
// rows however much the classes overlap. Each round minimises a smoothed hinge loss by Newton's
// method. With the multipliers a of the round before, a row then pulls on the weights with
// clip(a + σ × error), between 0 and its bound, and those pulls are the next multipliers.
import { multiply, symmetricInverse } from '../../statistics/symmetric-inverse'
import { addScaled, dot, range, transpose } from '../vectors'
import type { Machine, SvmSolver } from './solver'

const MOST_ROUNDS = 200
const MOST_NEWTON_STEPS = 100
const STIFFENING = 4
/** The limit of σ for columns of unit size. Past it, the Newton system loses too many digits. */
const STIFFEST = 1e5
/** With fewer, solving for the rows' weights is quicker than solving for the columns'. */
const LEAST_ROWS_PER_COLUMN = 4
/** A multiplier within this share of C from a bound is at that bound. */
const ROUNDING = 1e-9

class Problem {
  /** Of the columns, and last the intercept, which is not penalised. */
  readonly weights: Float64Array
  /** By row: the label less the decision value. */
  private readonly errors: Float64Array
  private readonly multipliers: Float64Array
  private readonly lower: Float64Array
  private readonly upper: Float64Array
  /** The lower triangle of Σ xx′ over the rows whose pull is not clipped. */
  private readonly products: Float64Array
  /** By row: -1 at the lower bound, 1 at the upper, and 0 where free. */
  private readonly sides: Int8Array
  private stiffness: number

  /** Each point ends in a 1. */
  constructor(
    private readonly points: readonly Float64Array[],
    private readonly bounds: Float64Array,
    private readonly stiffest: number,
  ) {
    this.weights = new Float64Array(points[0].length)
    this.errors = bounds.map(Math.sign)
    this.multipliers = new Float64Array(bounds.length)
    this.lower = bounds.map((bound) => Math.min(bound, 0))
    this.upper = bounds.map((bound) => Math.max(bound, 0))
    this.products = new Float64Array(this.weights.length ** 2)
    this.sides = new Int8Array(bounds.length).fill(-1)
    const largest = bounds.reduce((most, bound) => Math.max(most, Math.abs(bound)), 0)
    this.stiffness = Math.min(largest / 2, stiffest)
  }

  round(): void {
    // While every row keeps its side the loss is one quadratic, which a step minimises.
    for (let step = 0; step < MOST_NEWTON_STEPS; step++) {
      if (!this.updateSides() && step > 0) break
      this.move(this.newtonDirection())
    }
    this.errors.forEach((error, row) => (this.multipliers[row] = this.pull(row, error)))
    this.stiffness = Math.min(STIFFENING * this.stiffness, this.stiffest)
  }

  /** The range of corrections to the intercept that the rows ask for. At the optimum, highest ≤ lowest. */
  violation(): { highest: number; lowest: number } {
    let [highest, lowest] = [-Infinity, Infinity]
    this.multipliers.forEach((multiplier, row) => {
      const slack = ROUNDING * Math.min(Math.abs(this.bounds[row]), 1)
      if (multiplier < this.upper[row] - slack) highest = Math.max(highest, this.errors[row])
      if (multiplier > this.lower[row] + slack) lowest = Math.min(lowest, this.errors[row])
    })
    return { highest, lowest }
  }

  private pull(row: number, error: number): number {
    const unclipped = this.multipliers[row] + this.stiffness * error
    return Math.min(Math.max(unclipped, this.lower[row]), this.upper[row])
  }

  /** Returns whether any row changed sides. */
  private updateSides(): boolean {
    const { points, products, sides } = this
    let changed = false
    for (let row = 0; row < points.length; row++) {
      const pull = this.pull(row, this.errors[row])
      const side = Number(pull === this.upper[row]) - Number(pull === this.lower[row])
      const change = Math.abs(sides[row]) - Math.abs(side)
      changed ||= side !== sides[row]
      sides[row] = side
      if (change === 0) continue
      const point = points[row]
      for (let j = 0; j < point.length; j++) {
        const factor = change * point[j]
        for (let k = 0, at = j * point.length; k <= j; k++) products[at + k] += factor * point[k]
      }
    }
    return changed
  }

  private newtonDirection(): Float64Array {
    const { weights, stiffness } = this
    const size = weights.length
    const downhill = weights.map((weight) => -weight).fill(0, -1)
    for (let row = 0; row < this.points.length; row++) {
      const pull = this.pull(row, this.errors[row])
      if (pull !== 0) addScaled(downhill, pull, this.points[row])
    }
    const hessian = this.products.map((product) => stiffness * product)
    for (let j = 0; j < size - 1; j++) hessian[j * size + j]++
    // With no free row the loss is linear in the intercept, and the line search finds how far to go.
    hessian[size * size - 1] ||= stiffness
    return multiply(symmetricInverse(hessian, size).values, downhill)
  }

  /** Goes to the least loss along a direction. The slope there is piecewise linear and rising. */
  private move(direction: Float64Array): void {
    const { errors, weights } = this
    const shifts = new Float64Array(errors.length)
    for (let row = 0; row < shifts.length; row++) shifts[row] = dot(this.points[row], direction)
    const penalised = direction.subarray(0, -1)
    const [along, squares] = [dot(penalised, weights), dot(penalised, penalised)]
    const slope = (length: number): number => {
      let sum = along + length * squares
      for (let row = 0; row < shifts.length; row++)
        sum -= shifts[row] * this.pull(row, errors[row] - length * shifts[row])
      return sum
    }
    const length = rootOf(slope)
    addScaled(weights, length, direction)
    addScaled(errors, -length, shifts)
  }
}

/** Where a rising, piecewise linear function that is negative at 0 reaches zero. */
function rootOf(slope: (length: number) => number): number {
  const first = slope(0)
  if (!(first < 0)) return 0
  let [low, atLow, high, atHigh] = [0, first, 1, slope(1)]
  const isRoot = (value: number): boolean => Math.abs(value) <= -1e-6 * first
  while (atHigh < 0 && !isRoot(atHigh) && high < 1e9)
    [low, atLow, high, atHigh] = [high, atHigh, 2 * high, slope(2 * high)]
  if (atHigh < 0 || isRoot(atHigh)) return high
  // Bisection takes turns with the secant, which is exact once both ends are on one piece.
  for (let turn = 0; turn < 60; turn++) {
    const middle = low + (high - low) * (turn % 2 ? 0.5 : atLow / (atLow - atHigh))
    const value = slope(middle)
    if (isRoot(value)) return middle
    if (value < 0) [low, atLow] = [middle, value]
    else [high, atHigh] = [middle, value]
  }
  return low
}

function solvePrimal(
  points: readonly Float64Array[],
  bounds: Float64Array,
  tolerance: number,
  stiffest: number,
): Machine {
  const rows = range(bounds.length).filter((row) => bounds[row] !== 0)
  const problem = new Problem(
    rows.map((row) => points[row]),
    Float64Array.from(rows, (row) => bounds[row]),
    stiffest,
  )
  for (let round = 1; ; round++) {
    problem.round()
    const { highest, lowest } = problem.violation()
    const converged = highest - lowest < tolerance
    if (!converged && round < MOST_ROUNDS) continue
    const { weights } = problem
    const intercept = weights[weights.length - 1] + (highest + lowest) / 2
    return { weights: weights.slice(0, -1), intercept, converged }
  }
}

/** Its weights are by column. Null for a wide table, or a very great cost or scale. */
export function primalSolver(points: readonly Float64Array[], cost: number): SvmSolver | null {
  if (points.length < LEAST_ROWS_PER_COLUMN * points[0].length) return null
  const stiffest = transpose(points, points[0].length).reduce(
    (least, column) => Math.min(least, (STIFFEST * column.length) / dot(column, column)),
    STIFFEST,
  )
  if (Math.max(cost, 1) > stiffest / 10) return null
  const extended = points.map((point) => {
    const longer = new Float64Array(point.length + 1).fill(1)
    longer.set(point)
    return longer
  })
  return {
    solve: (bounds, tolerance) => solvePrimal(extended, bounds, tolerance, stiffest),
    decide: ({ weights, intercept }, row) => intercept + dot(weights, points[row]),
  }
}
