import { base64 } from '../../../../wasm/kernels/built/histograms'
import { memoryOf } from '../../kernel'
import { order } from '../../statistics/descriptive'
import { range } from '../vectors'
import type { Sorter } from './sorter'

interface Kernel {
  fill(histograms: number, bins: number, rows: number, pairs: number, count: number): void
  subtract(histograms: number, others: number): void
  bestCut(...args: number[]): number
}

const memoryFor = memoryOf<Kernel>(base64)
export const BIN_COUNT = 256
/** The kernel sums this many columns in one pass over the rows. */
const BLOCK = 8
const HISTOGRAM_BYTES = 16 * BIN_COUNT
/** The room for the histograms of nodes that wait to be split. Past it, every node sums its own rows. */
const KEPT_BYTES = 16_000_000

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

/** The power of two such that, for multiples of it whose sizes add up to `total`, every sum is exact. */
function exactUnit(total: number): number {
  return 2 ** Math.max(Math.ceil(Math.log2(total)) - 52, -1000)
}

/**
 * Finds least-squares cuts between the bins of each column, from histograms of a node's rows, with
 * no sorting (Ke et al., LightGBM, NeurIPS 2017). Of two siblings only the smaller is summed, and the
 * other is the rest of their parent. A new instance overwrites the memory of the previous instance.
 */
export class Bins {
  private readonly kernel: Kernel
  /** By block of columns, then by row, then by column within the block. */
  private readonly bins: Uint8Array
  /** By place on the grower's stack: the address of that node's histograms, and whether they are there yet. */
  private readonly kept: { address: number; isFilled: boolean }[]
  /** The histograms of one block, for a node that has no room among those kept. */
  private readonly scratch: number
  /** The node's rows. */
  private readonly rows: Int32Array
  /** By row of the table: its value and its weight. */
  private readonly pairs: Float64Array
  /** The last bin on the left of the kernel's latest cut. */
  private readonly cut: Int32Array
  private readonly counts = new Int32Array(BIN_COUNT)
  private readonly node = { count: 0, value: 0.5, weight: 0.5, place: 0, filledBlock: -1 }

  constructor(
    private readonly columns: readonly Float64Array[],
    private readonly rowCount: number,
    maxDepth: number,
  ) {
    const width = BLOCK * Math.ceil(columns.length / BLOCK)
    const byteCount = width * rowCount
    const keptCount = Math.min(maxDepth, Math.floor(KEPT_BYTES / (width * HISTOGRAM_BYTES)))
    const { kernel, floats, integers } = memoryFor(
      byteCount + 20 * rowCount + (BLOCK + keptCount * width) * HISTOGRAM_BYTES,
    )
    const histograms = (count: number): number => floats(2 * BIN_COUNT * count).byteOffset
    this.kernel = kernel
    this.scratch = histograms(BLOCK)
    this.kept = range(keptCount).map(() => ({ address: histograms(width), isFilled: false }))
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

  /**
   * Starts a tree on some rows, with the values and weights that the sorter has for them. Their last bits
   * are rounded away, so that a histogram found by subtraction equals the one found by summing.
   */
  plant({ values, weights }: Sorter, rows: Int32Array): void {
    const { pairs } = this
    let [size, weight] = [0, 0]
    for (let i = 0; i < rows.length; i++) {
      size += Math.abs(values[rows[i]])
      weight += weights[rows[i]]
    }
    const [valueUnit, weightUnit] = [exactUnit(size), exactUnit(weight)]
    for (let i = 0; i < rows.length; i++) {
      pairs[2 * rows[i]] = Math.trunc(values[rows[i]] / valueUnit) * valueUnit
      pairs[2 * rows[i] + 1] = Math.ceil(weights[rows[i]] / weightUnit) * weightUnit
    }
    for (const own of this.kept) own.isFilled = false
  }

  /** Makes some rows the node. `place` is where it lay on the grower's stack. */
  choose(rows: Int32Array, place: number): void {
    const { node, pairs } = this
    this.rows.set(rows)
    let [value, weight] = [0, 0]
    for (let i = 0; i < rows.length; i++) {
      value += pairs[2 * rows[i]]
      weight += pairs[2 * rows[i] + 1]
    }
    Object.assign(node, { count: rows.length, value, weight, place, filledBlock: -1 })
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
    const { kernel, node } = this
    const block = column - (column % BLOCK)
    const kept = this.kept.at(node.place)
    const histograms = kept ? kept.address + block * HISTOGRAM_BYTES : this.scratch
    if (!kept?.isFilled && node.filledBlock !== block)
      this.fill(histograms, (node.filledBlock = block), node.count)
    const histogram = histograms + (column - block) * HISTOGRAM_BYTES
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

  /**
   * After a partition, finds the histograms of both sides from the node's own. The right side takes the
   * node's place on the stack, and the left side the next place.
   */
  handDown(left: Int32Array, right: Int32Array): void {
    const { kernel, kept, node } = this
    if (node.place + 1 >= kept.length) {
      for (const own of kept.slice(node.place)) own.isFilled = false
      return
    }
    const [parent, summed] = [kept[node.place], kept[node.place + 1]]
    const smaller = left.length <= right.length ? left : right
    this.rows.set(smaller)
    for (let block = 0; block < this.columns.length; block += BLOCK) {
      const offset = block * HISTOGRAM_BYTES
      this.fill(summed.address + offset, block, smaller.length)
      kernel.subtract(parent.address + offset, summed.address + offset)
    }
    parent.isFilled = summed.isFilled = true
    if (smaller === right) kept.splice(node.place, 2, summed, parent)
  }

  /** Sums the first `count` of `rows`, for the block that starts at a column. */
  private fill(histograms: number, block: number, count: number): void {
    const { kernel, bins, rows, pairs } = this
    kernel.fill(
      histograms,
      bins.byteOffset + this.placeOf(block),
      rows.byteOffset,
      pairs.byteOffset,
      count,
    )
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
