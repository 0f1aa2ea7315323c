import { base64 } from '../../../../wasm/kernels/built/splits'
import { InputError } from '../../input-error'
import { memoryOf } from '../../kernel'
import { columnOrder } from '../column-order'
import { type Training, valuesOf } from '../training'

interface Kernel {
  layOut(rowCount: number, ...addresses: number[]): void
  sort(order: number, ranks: number, count: number): void
  greatestGain(from: number, to: number, least: number): number
  scanGini(count: number, classes: number, total: number): void
  scanSquares(count: number, valueSum: number, weightSum: number): void
  scanLogRank(count: number, levels: number): void
}

const memoryFor = memoryOf<Kernel>(base64)
const MAX_VALUES = 200_000_000
/** The kernel reads and writes whole vectors, up to this far past the last row. */
const SPILL = 16
const [UNSORTED, DISTINCT, TIED] = [0, 1, 2]

/**
 * Sorts a subset of the rows by any column, in the kernel's memory. Each column is ranked once, on
 * first use. A new sorter overwrites the memory of the previous sorter.
 */
export class Sorter {
  readonly kernel: Kernel
  /** The latest result. */
  readonly sorted: Int32Array
  /** By cut of the latest result, once a criterion has scanned it. */
  readonly gains: Float64Array
  /** What the scans read, by row. */
  readonly weights: Float64Array
  readonly labels: Int32Array
  readonly values: Float64Array
  /** Scratch space for the criterion: two values for each class, or for survival ten for each row. */
  readonly sums: Float64Array
  /** For survival, the days follow the training columns. */
  private readonly columns: Float64Array[]
  private readonly states: Uint8Array
  /** For each column its rows by rank; then for each its ranks by row. */
  private readonly orders: Int32Array
  private readonly ordersAddress: number
  private readonly stride: number
  private readonly subset: Int32Array
  private readonly isMember: Int32Array
  private count = 0

  constructor(training: Training) {
    const { rowCount, outcome } = training
    if (training.columns.length * rowCount > MAX_VALUES)
      throw new InputError(
        `Trees can take at most ${MAX_VALUES} values, and this has ${training.columns.length} columns of ${rowCount} rows. Put a univariate selector before them.`,
      )
    this.columns = valuesOf(training).concat(outcome.kind === 'survival' ? [outcome.days] : [])
    this.states = new Uint8Array(this.columns.length)
    this.stride = SPILL * Math.ceil(rowCount / SPILL)
    const length = rowCount + SPILL
    const sumCount = outcome.kind === 'classes' ? 2 * outcome.classes.length : 10 * length
    const orderCount = 2 * this.columns.length * this.stride
    const { kernel, floats, integers } = memoryFor(
      4 * (7 * length + orderCount) + 8 * (3 * length + sumCount),
    )
    const arrays = [
      integers(64),
      (this.subset = integers(length)),
      (this.isMember = integers(length)),
      (this.sorted = integers(length)),
      // A bit for each rank and one for each word of those, zero between calls; then scratch.
      floats(Math.ceil(rowCount / 64)),
      floats(Math.ceil(rowCount / 4096)),
      floats(2 * Math.ceil(rowCount / 64)),
      integers(length),
      (this.labels = integers(length)),
      (this.weights = floats(length)),
      (this.values = floats(length)),
      (this.gains = floats(length)),
      (this.sums = floats(sumCount)),
    ]
    kernel.layOut(rowCount, ...arrays.map(({ byteOffset }) => byteOffset))
    this.kernel = kernel
    this.orders = integers(orderCount)
    this.ordersAddress = this.orders.byteOffset
    this.weights.set(training.weights)
  }

  /** Makes the distinct rows `rows[start..end)` the subset. */
  choose(rows: Int32Array, start: number, end: number): void {
    const { subset, isMember } = this
    for (let i = 0; i < this.count; i++) isMember[subset[i]] = 0
    for (let i = start; i < end; i++) isMember[(subset[i - start] = rows[i])] = 1
    this.count = end - start
  }

  /** Puts the subset at the head of `sorted`, in order of value. */
  sort(column: number): void {
    if (this.states[column] === UNSORTED) this.rank(column)
    const address = this.ordersAddress + 4 * column * this.stride
    this.kernel.sort(address, address + 4 * this.states.length * this.stride, this.count)
  }

  sortByDays(): void {
    this.sort(this.columns.length - 1)
  }

  /** Whether the value rises between two places of the latest result, which was for this column. */
  rises(column: number, from: number, to: number): boolean {
    // In a wide table, reading a value is a cache miss.
    if (this.states[column] === DISTINCT) return from < to
    const values = this.columns[column]
    return values[this.sorted[from]] < values[this.sorted[to]]
  }

  /** The first cut of greatest gain in `[from..to)` between unequal values, or -1 if none gains `least`. */
  bestCut(column: number, from: number, to: number, least: number): number {
    let best = this.kernel.greatestGain(from, to, least)
    if (best < 0 || this.rises(column, best, best + 1)) return best
    const { gains } = this
    best = -1
    for (let cut = to - 1; cut >= from; cut--)
      if (gains[cut] >= least && this.rises(column, cut, cut + 1)) least = gains[(best = cut)]
    return best
  }

  private rank(column: number): void {
    const { orders, stride, states } = this
    const values = this.columns[column]
    const first = column * stride
    const ranks = (states.length + column) * stride
    const rows = columnOrder(values, orders.subarray(first, first + values.length))
    states[column] = DISTINCT
    for (let rank = 0; rank < rows.length; rank++) {
      orders[ranks + rows[rank]] = rank
      if (rank > 0 && !(values[rows[rank - 1]] < values[rows[rank]])) states[column] = TIED
    }
    for (let rank = rows.length; rank < stride; rank++) orders[first + rank] = rows.length
  }
}
