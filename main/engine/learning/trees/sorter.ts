import { bucketOrder } from '../sorting'

/** A subset of at least this share of the rows is picked out of a column's whole order. */
const LEAST_PICKED_SHARE = 1 / 5
const MOST_COUNTED = 6

/**
 * Sorts one subset of the rows by any column. Each column is ordered once, when it is first asked
 * for. No inner loop branches on the data, since such branches cannot be predicted.
 */
export class Sorter {
  /** The latest result. */
  readonly sorted: Int32Array
  private readonly orders: (Int32Array | undefined)[]
  private readonly ranks: (Int32Array | undefined)[]
  private readonly tied: Uint8Array
  private readonly subset: Int32Array
  private readonly isMember: Uint8Array
  private count = 0
  /** A bit for each rank, and one for each word of those. Both are zero between calls. */
  private readonly bitmap: Int32Array
  private readonly summary: Int32Array
  private readonly scratch: Int32Array

  constructor(
    readonly columns: readonly Float64Array[],
    rowCount: number,
  ) {
    this.sorted = new Int32Array(rowCount)
    this.orders = columns.map(() => undefined)
    this.ranks = columns.map(() => undefined)
    this.tied = new Uint8Array(columns.length)
    this.subset = new Int32Array(rowCount)
    this.isMember = new Uint8Array(rowCount)
    this.bitmap = new Int32Array(Math.ceil(rowCount / 32))
    this.summary = new Int32Array(Math.ceil(rowCount / 1024))
    this.scratch = new Int32Array(this.bitmap.length + MOST_COUNTED)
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
    const order = this.orders[column] ?? this.order(column)
    if (this.count >= LEAST_PICKED_SHARE * order.length) return this.pick(order)
    const ranks = this.ranks[column] ?? this.rank(column, order)
    if (this.count <= MOST_COUNTED) this.sortByCounting(ranks)
    else this.sortByBits(order, ranks)
  }

  /** Whether the value rises between two places of the latest result, which was for this column. */
  rises(column: number, from: number, to: number): boolean {
    // In a wide table, reading a value is a cache miss.
    if (this.tied[column] === 0) return from < to
    const values = this.columns[column]
    return values[this.sorted[from]] < values[this.sorted[to]]
  }

  private order(column: number): Int32Array {
    const values = this.columns[column]
    const order = (this.orders[column] = bucketOrder(values))
    for (let i = 1; i < order.length; i++)
      if (!(values[order[i - 1]] < values[order[i]])) this.tied[column] = 1
    return order
  }

  private rank(column: number, order: Int32Array): Int32Array {
    const ranks = (this.ranks[column] = new Int32Array(order.length))
    for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank
    return ranks
  }

  private pick(order: Int32Array): void {
    const { sorted, isMember, count } = this
    for (let i = 0, at = 0; at < count; i++) {
      const row = order[i]
      sorted[at] = row
      at += isMember[row]
    }
  }

  /** A row's place is the number of lower ranks. */
  private sortByCounting(ranks: Int32Array): void {
    const { sorted, subset, count, scratch: own } = this
    for (let i = 0; i < count; i++) own[i] = ranks[subset[i]]
    for (let i = 0; i < count; i++) {
      const rank = own[i]
      let lower = 0
      for (let j = 0; j < count; j++) lower += (own[j] - rank) >>> 31
      sorted[lower] = subset[i]
    }
  }

  /** Ranks are distinct, so setting one bit for each and reading the bits back is a sort. */
  private sortByBits(order: Int32Array, ranks: Int32Array): void {
    const { sorted, subset, count, bitmap, summary, scratch: words } = this
    for (let i = 0; i < count; i++) {
      const rank = ranks[subset[i]]
      bitmap[rank >> 5] |= 1 << rank
      summary[rank >> 10] |= 1 << (rank >> 5)
    }
    for (let group = 0, used = 0; group < summary.length; group++) {
      for (let bits = summary[group]; bits !== 0; bits &= (bits - 1) | 0)
        words[used++] = (group << 5) + lowestBit(bits)
      summary[group] = 0
    }
    for (let at = 0, next = 0; at < count; at++) {
      const word = words[next]
      const bits = bitmap[word]
      sorted[at] = order[(word << 5) + lowestBit(bits)]
      const rest = bits & ((bits - 1) | 0)
      bitmap[word] = rest
      next += Math.clz32(rest) >> 5
    }
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & (0 - bits))
}
