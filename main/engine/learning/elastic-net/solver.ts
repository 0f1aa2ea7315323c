import { sum } from '../../statistics/descriptive'
import { minimise } from '../minimise'
import { vectors } from '../vectors'
import { Acceleration } from './acceleration'
import type { Design } from './design'
import { type Loss, residualsOf } from './losses'

const SWEEPS = 3
const MAX_ROUNDS = 2000
const MAX_HALVINGS = 30
const MAX_APPROACHES = 200
const APPROACH_TOLERANCE = 1e-8
/** A row's usual second derivative near a solution. Only the speed depends on it. */
const USUAL_CURVATURE = 0.03

/**
 * Minimises mean loss + penalty × (l1Ratio × |β|₁ + (1 − l1Ratio) × |β|² / 2) over a design, by
 * proximal Newton steps on a working set. Each solution is the start for the next penalty.
 * Rows of weight 0 take no part but are scored, which is how folds share one design.
 */
export class Solver {
  /** By output, then by column of the design. */
  readonly coefficients: Float64Array[]
  /** By output, then by row. */
  readonly scores: Float64Array[]
  /** The summed loss of the present solution. */
  loss = 0

  private readonly totalWeight: number
  private readonly isFree: Uint8Array
  private readonly isWorking: Uint8Array
  /** By column: the loss's steepest slope over the outputs. */
  private readonly slopes: Float64Array
  private readonly acceleration = new Acceleration()
  private workingCount = 0
  /** The last two penalties, and the solution at the earlier one. */
  private penalties = [Infinity, Infinity]
  private readonly earlier: Float64Array[]
  private readonly scratch: Float64Array[]
  /** As much of each of `scratch` as the working set needs. */
  private points: Float64Array[]

  constructor(
    private readonly design: Design,
    private readonly criterion: Loss,
    private readonly weights: Float64Array,
    private readonly l1Ratio: number,
  ) {
    this.coefficients = vectors(criterion.outputs, design.count)
    this.earlier = vectors(criterion.outputs, design.count)
    this.points = this.scratch = vectors(3, criterion.outputs * design.count)
    this.scores = vectors(criterion.outputs, design.rowCount)
    this.totalWeight = sum(weights)
    this.slopes = new Float64Array(design.count)
    this.isFree = new Uint8Array(design.count).fill(Number(criterion.hasIntercept), -1)
    this.isWorking = new Uint8Array(design.count)
    design.columns.forEach(({ role }, j) => (this.isFree[j] = Number(role === 'covariate')))
    this.solve(Infinity, 1e-12)
  }

  /** The least LASSO penalty at which the present solution would admit no other feature. */
  steepestSlope(): number {
    const steepest = this.slopes.reduce(
      (most, slope, j) => (this.isFree[j] ? most : Math.max(most, slope)),
      0,
    )
    return steepest / this.totalWeight
  }

  /** How many penalised columns the present solution uses. */
  featureCount(): number {
    let count = 0
    for (let j = 0; j < this.design.count - 1; j++)
      if (!this.isFree[j] && this.coefficients.some((beta) => beta[j] !== 0)) count++
    return count
  }

  /** Stops when no coefficient's step would lower the mean loss by about `tolerance`. */
  solve(penalty: number, tolerance: number): void {
    const isNull = penalty === Infinity
    const l1 = isNull ? Infinity : penalty * this.l1Ratio * this.totalWeight
    const l2 = isNull ? 0 : penalty * (1 - this.l1Ratio) * this.totalWeight
    // The sequential strong rule (Tibshirani et al., 2012) guesses which columns will enter.
    const [earlier, last] = this.penalties
    let entry = isNull ? Infinity : l1 * Math.max(2 - last / penalty, 0.9)
    this.penalties = [last, penalty]
    this.extrapolate(earlier < Infinity ? Math.min((last - penalty) / (earlier - last), 1) : 0)
    const { isWorking } = this
    isWorking.set(this.isFree)
    for (let pass = 0; this.admit(isWorking, entry) || pass === 0; pass++, entry = l1) {
      this.load(isWorking, l1, l2)
      this.optimise(tolerance * this.totalWeight)
      this.measureSlopes()
    }
  }

  /**
   * Moves close to the solution of a ridge penalty, for `solve` to finish. That loss is smooth, so
   * L-BFGS gets there in far fewer steps than coordinate descent takes on correlated columns.
   * Each coefficient is searched in a unit that makes the loss about equally curved along all of them.
   */
  approachRidge(penalty: number): void {
    const { design, criterion, scores, weights, totalWeight } = this
    const { outputs } = criterion
    this.load(
      this.isWorking.fill(1).fill(Number(criterion.hasIntercept), -1),
      0,
      penalty * totalWeight,
    )
    const { working, l2, slopes } = design
    const count = this.workingCount
    const [residuals, curvatures] = [0, 1].map(() => vectors(outputs, design.rowCount))
    const share = 1 / totalWeight
    const units = new Float64Array(count).map(
      (_, k) => 1 / Math.sqrt(USUAL_CURVATURE * design.variances[working[k]] + penalty),
    )
    const [point, start] = vectors(2, outputs * count)
    const moveTo = (inUnits: Float64Array): Float64Array => {
      for (let first = 0; first < point.length; first += count)
        for (let k = 0; k < count; k++) point[first + k] = inUnits[first + k] * units[k]
      return point
    }
    const meanLoss = (inUnits: Float64Array, gradient: Float64Array): number => {
      moveTo(inUnits)
      for (let output = 0; output < outputs; output++) this.score(point, output)
      let { value } = residualsOf(criterion, scores, weights, residuals, curvatures)
      for (let output = 0, i = 0; output < outputs; output++) {
        design.residual.set(residuals[output])
        design.correlate()
        for (let k = 0; k < count; k++, i++) {
          value += (l2[k] * point[i] * point[i]) / 2
          gradient[i] = (l2[k] * point[i] - slopes[working[k]]) * share * units[k]
        }
      }
      return value / totalWeight
    }
    this.readWorking(start)
    for (let i = 0; i < start.length; i++) start[i] /= units[i % count]
    this.writeWorking(moveTo(minimise(meanLoss, start, MAX_APPROACHES, APPROACH_TOLERANCE)))
  }

  /** The path is nearly linear in the penalty, so its last step predicts most of the next. */
  private extrapolate(share: number): void {
    for (let output = 0; output < this.coefficients.length; output++) {
      const beta = this.coefficients[output]
      const earlier = this.earlier[output]
      for (let j = 0; j < beta.length; j++) {
        const next = beta[j] + share * (beta[j] - earlier[j])
        earlier[j] = beta[j]
        beta[j] = next * beta[j] > 0 ? next : 0
      }
    }
  }

  private admit(isWorking: Uint8Array, entry: number): boolean {
    let admitted = false
    const candidates = this.design.count - 1
    for (const beta of this.coefficients)
      for (let j = 0; j < candidates; j++) {
        if (isWorking[j] || (beta[j] === 0 && this.slopes[j] <= entry)) continue
        isWorking[j] = 1
        admitted = true
      }
    return admitted
  }

  private load(isWorking: Uint8Array, l1: number, l2: number): void {
    const { design, isFree } = this
    let count = 0
    for (let j = design.count - 1; j >= 0; j--) {
      if (!isWorking[j]) continue
      design.working[count] = j
      design.l1[count] = isFree[j] ? 0 : l1
      design.l2[count++] = isFree[j] ? design.priors[j] : l2
    }
    this.workingCount = count
  }

  private evaluate(output: number): number {
    const { residual, curvature } = this.design
    return (this.loss = this.criterion.evaluate(
      this.scores,
      this.weights,
      output,
      residual,
      curvature,
    ))
  }

  private measureSlopes(): void {
    const { design, slopes } = this
    for (let output = 0; output < this.scores.length; output++) {
      // Optimising ends with the first output evaluated.
      if (output > 0) this.evaluate(output)
      design.correlate()
      for (let j = 0; j < slopes.length; j++)
        slopes[j] = Math.max(Math.abs(design.slopes[j]), output > 0 ? slopes[j] : 0)
    }
  }

  /** `point` holds the working coefficients, output after output. */
  private score(point: Float64Array, output: number): void {
    const { design, workingCount: count } = this
    const { beta } = design
    for (let k = 0, i = output * count; k < count; k++, i++) beta[k] = point[i]
    design.combine(count)
    this.scores[output].set(design.scores)
  }

  private objective(point: Float64Array, output: number): number {
    const { l1, l2 } = this.design
    let value = this.evaluate(output)
    const count = this.workingCount
    for (let first = 0; first < point.length; first += count)
      for (let k = 0; k < count; k++) {
        const beta = point[first + k]
        value += l1[k] * Math.abs(beta) + (l2[k] * beta * beta) / 2
      }
    return value
  }

  private moveTo(point: Float64Array): number {
    for (let output = 0; output < this.scores.length; output++) this.score(point, output)
    return this.objective(point, 0)
  }

  private optimise(tolerance: number): void {
    const { design, coefficients, acceleration, workingCount: count } = this
    const outputs = coefficients.length
    if (this.points[0].length !== outputs * count)
      this.points = this.scratch.map((vector) => vector.subarray(0, outputs * count))
    const [point, before, leap] = this.points
    this.readWorking(point)
    acceleration.restart(point)
    let value = this.moveTo(point)
    for (let round = 0, distance = Infinity; round < MAX_ROUNDS && distance > tolerance; round++) {
      distance = 0
      for (let output = 0; output < outputs; output++) {
        const first = output * count
        before.set(point)
        for (let k = 0; k < count; k++) design.beta[k] = point[first + k]
        const promised = design.descend(count, SWEEPS, tolerance)
        for (let k = 0; k < count; k++) point[first + k] = design.beta[k]
        const start = value
        let halvings = 0
        for (; ; halvings++) {
          this.score(point, output)
          value = this.objective(point, (output + 1) % outputs)
          if (value <= start + 1e-12 * Math.abs(start) || halvings === MAX_HALVINGS) break
          for (let k = first; k < first + count; k++) point[k] = (point[k] + before[k]) / 2
        }
        // If a step was shortened, its actual gain is used instead of its predicted gain.
        distance = Math.max(distance, halvings > 0 ? start - value : promised)
      }
      if (distance <= tolerance || !acceleration.propose(point, leap)) continue
      const leapt = this.moveTo(leap)
      if (leapt < value) point.set(leap)
      value = leapt < value ? leapt : this.moveTo(point)
      acceleration.restart(point)
    }
    this.writeWorking(point)
  }

  private readWorking(point: Float64Array): void {
    const { design, workingCount: count } = this
    this.coefficients.forEach((beta, output) => {
      for (let k = 0; k < count; k++) point[output * count + k] = beta[design.working[k]]
    })
  }

  private writeWorking(point: Float64Array): void {
    const { design, workingCount: count } = this
    this.coefficients.forEach((beta, output) => {
      for (let k = 0; k < count; k++) beta[design.working[k]] = point[output * count + k]
    })
  }
}
