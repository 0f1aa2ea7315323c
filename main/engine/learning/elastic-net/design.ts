import { base64 } from '../../../../wasm/kernels/built/coordinate-descent'
import { InputError } from '../../input-error'
import type { Column } from '../dataset'
import { memoryOf } from '../../kernel'
import { moments } from '../vectors'
import { weakPrecision } from '../weak-prior'

const MAX_VALUES = 200_000_000

interface Kernel {
  correlate(...args: number[]): void
  combine(...args: number[]): void
  descend(...args: number[]): number
}

const memoryFor = memoryOf<Kernel>(base64)

function standardise(
  values: Float64Array,
  mean: number,
  scale: number,
  target: Float64Array,
  start: number,
): void {
  for (let row = 0; row < values.length; row++) target[start + row] = (values[row] - mean) * scale
}

/**
 * Standardised columns and a column of ones, in the kernel's memory, with the kernel's work
 * vectors. The kernel has only one memory, so a new design overwrites the previous design.
 */
export class Design {
  readonly count: number
  readonly means: Float64Array
  /** What each column was divided by. */
  readonly sds: Float64Array
  /** By column, as it is in the design: the mean square. */
  readonly variances: Float64Array
  /** By column: the precision of a covariate's weak prior, per standard deviation. */
  readonly priors: Float64Array
  /** By row. */
  readonly scores: Float64Array
  readonly residual: Float64Array
  readonly curvature: Float64Array
  /** By column. */
  readonly slopes: Float64Array
  /** The columns being fitted. `beta`, `l1` and `l2` are by position in this list. */
  readonly working: Int32Array
  readonly beta: Float64Array
  readonly l1: Float64Array
  readonly l2: Float64Array

  private readonly kernel: Kernel
  private readonly values: Float64Array
  private readonly stride: number
  private readonly scratch: number

  constructor(
    readonly columns: readonly Column[],
    readonly rowCount: number,
    { scalesFeatures = true } = {},
  ) {
    if (columns.length * rowCount > MAX_VALUES)
      throw new InputError(
        `A penalised model can take at most ${MAX_VALUES} values, and this has ${columns.length} columns of ${rowCount} rows. Put a univariate selector before it.`,
      )
    const count = (this.count = columns.length + 1)
    const stride = (this.stride = 4 * Math.ceil(rowCount / 4))
    const { kernel, floats: take, integers } = memoryFor(8 * ((count + 3) * stride + 6 * count))
    this.kernel = kernel

    const x = (this.values = take(count * stride))
    this.means = new Float64Array(columns.length)
    this.sds = new Float64Array(columns.length)
    this.variances = new Float64Array(count).fill(1)
    this.priors = new Float64Array(count)
    columns.forEach(({ role, values }, j) => {
      const { mean, sd } = moments(values)
      const unit = role === 'feature' && !scalesFeatures ? 1 : sd || 1
      const scale = sd > 1e-13 * Math.abs(mean) ? 1 / unit : 0
      this.means[j] = mean
      this.sds[j] = unit
      this.variances[j] = (sd / unit) ** 2
      if (role === 'covariate') this.priors[j] = weakPrecision(values) * scale ** 2
      standardise(values, mean, scale, x, j * stride)
    })
    x.fill(1, columns.length * stride, columns.length * stride + rowCount)
    this.scores = take(stride).subarray(0, rowCount)
    this.residual = take(stride).subarray(0, rowCount)
    this.curvature = take(stride).subarray(0, rowCount)
    this.slopes = take(count)
    this.beta = take(count)
    this.l1 = take(count)
    this.l2 = take(count)
    this.scratch = take(count).byteOffset
    this.working = integers(count)
  }

  standardised(column: number): Float64Array {
    return this.values.subarray(column * this.stride, column * this.stride + this.rowCount)
  }

  /** Sets `slopes` to each column's product with `residual`. */
  correlate(): void {
    const { stride, count, residual, slopes } = this
    this.kernel.correlate(stride, count, residual.byteOffset, slopes.byteOffset)
  }

  /** Sets `scores` from the first `count` working columns. */
  combine(count: number): void {
    const { stride, working, beta, scores } = this
    this.kernel.combine(stride, working.byteOffset, count, beta.byteOffset, scores.byteOffset)
  }

  /** Improves `beta`; returns how far it was from the optimum, in units of the loss. */
  descend(count: number, sweeps: number, tolerance: number): number {
    return this.kernel.descend(
      this.stride,
      this.working.byteOffset,
      count,
      this.beta.byteOffset,
      this.l1.byteOffset,
      this.l2.byteOffset,
      this.scratch,
      this.curvature.byteOffset,
      this.residual.byteOffset,
      sweeps,
      tolerance,
    )
  }
}
