import { bytes } from '../../../../wasm/kernels/built/histograms'
import { memoryOf } from '../../kernel'
import { order } from '../../statistics/descriptive'
import type { Sorter } from './sorter'

interface Kernel {
  fill(histograms: number, bins: number, rows: number, pairs: number, count: number): void
  bestCut(...args: number[]): number
}

const memoryFor = memoryOf<Kernel>(bytes)
export const BIN_COUNT = 256
/** The kernel sums this many columns in one pass over the rows. */
const BLOCK = 8

/** How many of a node's rows went to the left, the greatest of their values, and the least of the others. */
export interface Partition {
  readonly leftCount: number
  readonly below: number
  readonly above: number
}

/**
 * Each row's bin, from 0 in order of value. Equal values share a bin. A column with few enough
 * different values has a bin for each, and any other has bins of about equal numbers of rows.
 */
export function binsOf(values: Float64Array): Uint8Array {
  const rows = order(values)
  let valuesLeft = 1
  for (let rank = 1; rank < rows.length; rank++)
    if (values[rows[rank - 1]] < values[rows[rank]]) valuesLeft++
  const bins = new Uint8Array(rows.length)
  for (let rank = 1, bin = 0, start = 0; rank < rows.length; rank++) {
    if (values[rows[rank - 1]] < values[rows[rank]]) {
      const binsLeft = BIN_COUNT - bin
      if (--valuesLeft < binsLeft || (rank - start) * binsLeft >= rows.length - start) {
        bin++
        start = rank
      }
    }
    bins[rows[rank]] = bin
  }
  return bins
}

/**
 * Finds least-squares cuts between the bins of each column, from histograms of a node's rows, with
 * no sorting (Ke et al., LightGBM, NeurIPS 2017). A new instance overwrites the memory of the
 * previous instance.
 */
export class Bins {
  private readonly kernel: Kernel
  /** By block of columns, then by row, then by column within the block. */
  private readonly bins: Uint8Array
  private readonly histograms: Float64Array
  /** The node's rows, and the value and weight of each. */
  private readonly rows: Int32Array
  private readonly pairs: Float64Array
  /** The last bin on the left of the kernel's latest cut. */
  private readonly cut: Int32Array
  private readonly counts = new Int32Array(BIN_COUNT)
  private readonly node = { count: 0, value: 0.5, weight: 0.5, filledBlock: -1 }

  constructor(
    private readonly columns: readonly Float64Array[],
    private readonly rowCount: number,
  ) {
    const byteCount = BLOCK * Math.ceil(columns.length / BLOCK) * rowCount
    const { kernel, floats, integers } = memoryFor(
      byteCount + 20 * rowCount + 16 * BLOCK * BIN_COUNT,
    )
    this.kernel = kernel
    this.histograms = floats(2 * BLOCK * BIN_COUNT)
    this.pairs = floats(2 * rowCount)
    this.rows = integers(rowCount)
    this.cut = integers(1)
    const { buffer, byteOffset } = integers(byteCount / 4)
    this.bins = new Uint8Array(buffer, byteOffset, byteCount)
    columns.forEach((values, column) => {
      const [own, first] = [binsOf(values), this.placeOf(column)]
      for (let row = 0; row < rowCount; row++) this.bins[first + BLOCK * row] = own[row]
    })
  }

  /** Makes `rows[start..end)` the node, with the values and weights that the sorter has for them. */
  choose({ values, weights }: Sorter, rows: Int32Array, start: number, end: number): void {
    const { node, pairs } = this
    this.rows.set(rows.subarray(start, end))
    let [value, weight] = [0, 0]
    for (let i = start, at = 0; i < end; i++) {
      value += pairs[at++] = values[rows[i]]
      weight += pairs[at++] = weights[rows[i]]
    }
    Object.assign(node, { count: end - start, value, weight, filledBlock: -1 })
  }

  /** The last bin on the left of the cut that `bestGain` last found. */
  get latestCut(): number {
    return this.cut[0]
  }

  /**
   * The gain of a column's best cut that leaves `minLeaf` rows on each side, or else some gain that is
   * under `least`. Columns are quickest in their own order.
   */
  bestGain(column: number, minLeaf: number, least: number): number {
    const { kernel, node, histograms, bins, rows, pairs } = this
    const place = column % BLOCK
    if (node.filledBlock !== column - place) {
      node.filledBlock = column - place
      const block = bins.byteOffset + this.placeOf(node.filledBlock)
      kernel.fill(histograms.byteOffset, block, rows.byteOffset, pairs.byteOffset, node.count)
    }
    const histogram = histograms.byteOffset + 16 * BIN_COUNT * place
    const gainWithin = (from: number, to: number): number =>
      kernel.bestCut(histogram, from, to, node.value, node.weight, least, this.cut.byteOffset)
    const gain = gainWithin(0, BIN_COUNT)
    if (minLeaf === 1 || gain < least) return gain
    // A histogram has weights and no counts, so rows are counted for the few columns that may win.
    const counts = this.countsUpTo(column)
    return gainWithin(
      counts.findIndex((count) => count >= minLeaf),
      counts.findIndex((count) => count > node.count - minLeaf),
    )
  }

  /**
   * Writes the node's rows to `target`, first those up to a bin of a column and then the others. Each
   * side keeps its order, so that the next histograms read memory from start to end.
   */
  partition(column: number, cut: number, target: Int32Array): Partition {
    const { bins, rows } = this
    const { count } = this.node
    const first = this.placeOf(column)
    let leftCount = 0
    for (let i = 0; i < count; i++) {
      const row = (rows[i - leftCount] = target[leftCount] = rows[i])
      leftCount += Number(bins[first + BLOCK * row] <= cut)
    }
    target.set(rows.subarray(0, count - leftCount), leftCount)
    const values = this.columns[column]
    let [below, above] = [-Infinity, Infinity]
    for (let i = 0; i < leftCount; i++) if (values[target[i]] > below) below = values[target[i]]
    for (let i = leftCount; i < count; i++) if (values[target[i]] < above) above = values[target[i]]
    return { leftCount, below, above }
  }

  /** For each bin of a column, how many of the node's rows are in it or in an earlier one. */
  private countsUpTo(column: number): Int32Array {
    const { bins, rows, counts } = this
    const first = this.placeOf(column)
    counts.fill(0)
    for (let i = 0; i < this.node.count; i++) counts[bins[first + BLOCK * rows[i]]]++
    for (let bin = 1; bin < BIN_COUNT; bin++) counts[bin] += counts[bin - 1]
    return counts
  }

  private placeOf(column: number): number {
    return (column - (column % BLOCK)) * this.rowCount + (column % BLOCK)
  }
}
