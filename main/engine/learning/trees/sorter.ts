import { bucketOrder } from '../sorting'

/** Sorts subsets of the rows by a column. Each column is ranked once, when it is first asked for. */
export class Sorter {
  /** The latest result. */
  readonly sorted: Int32Array
  private readonly orders: (Int32Array | undefined)[]
  private readonly ranks: Int32Array[]
  private readonly bitmap: Int32Array

  constructor(
    readonly columns: readonly Float64Array[],
    rowCount: number,
  ) {
    this.sorted = new Int32Array(rowCount)
    this.orders = columns.map(() => undefined)
    this.ranks = columns.map(() => this.sorted)
    this.bitmap = new Int32Array(Math.ceil(rowCount / 32))
  }

  private rank(column: number): Int32Array {
    const byValue = (this.orders[column] = bucketOrder(this.columns[column]))
    const ranks = (this.ranks[column] = new Int32Array(byValue.length))
    for (let rank = 0; rank < byValue.length; rank++) ranks[byValue[rank]] = rank
    return byValue
  }

  /** Puts the distinct rows `rows[start..end)` at the head of `sorted`, in order of value. */
  sort(column: number, rows: Int32Array, start: number, end: number): void {
    const { sorted, bitmap } = this
    const byValue = this.orders[column] ?? this.rank(column)
    const ranks = this.ranks[column]
    const count = end - start
    if (count * count < 2 * bitmap.length) {
      for (let i = 0; i < count; i++) {
        const row = rows[start + i]
        let at = i
        for (; at > 0 && ranks[sorted[at - 1]] > ranks[row]; at--) sorted[at] = sorted[at - 1]
        sorted[at] = row
      }
      return
    }
    // Ranks are distinct, so setting one bit for each and reading the bits back is a sort.
    for (let i = start; i < end; i++) {
      const rank = ranks[rows[i]]
      bitmap[rank >> 5] |= 1 << rank
    }
    for (let word = 0, at = 0; at < count; word++) {
      for (let bits = bitmap[word]; bits !== 0; bits &= bits - 1)
        sorted[at++] = byValue[(word << 5) + 31 - Math.clz32(bits & -bits)]
      bitmap[word] = 0
    }
  }
}
