import { columnOrder } from '../column-order'
import type { ClassOutcome } from '../dataset'
import { xLog2xTable } from '../entropy'

/**
 * How the cost of encoding a cut is counted: the bits to choose among the rows, or among the
 * distinct values.
 */
export type CutEncoding = 'rows' | 'distinct'

/** A running sum errs by far less than this share of its largest term. */
const ROUNDING = 1e-10

function classesAmong(counts: Int32Array): number {
  let present = 0
  for (let k = 0; k < counts.length; k++) present += Number(counts[k] > 0)
  return present
}

/** Fayyad and Irani's (1993) discretisation, for any number of columns that share one outcome. */
export class MdlDiscretiser {
  private readonly terms: Float64Array
  /** The present column's rows in ascending order, and their values and labels in that order. */
  private readonly rows: Int32Array
  private readonly values: Float64Array
  private readonly labels: Int32Array
  private readonly pending: Int32Array
  /** By class: the rows of a span, and those on each side of a cut in it. */
  private readonly all: Int32Array
  private readonly left: Int32Array
  private readonly right: Int32Array
  /** By class: the rows that the search for a cut has passed. */
  private readonly passed: Int32Array
  /** By the number of classes present: the bits to say which of them lie on each side of a cut. */
  private readonly sideCosts: Float64Array

  constructor(
    private readonly outcome: ClassOutcome,
    private readonly encoding: CutEncoding,
  ) {
    const [rowCount, classCount] = [outcome.labels.length, outcome.classes.length]
    this.terms = xLog2xTable(rowCount)
    this.rows = new Int32Array(rowCount)
    this.values = new Float64Array(rowCount)
    this.labels = new Int32Array(rowCount)
    this.pending = new Int32Array(rowCount + 1)
    this.all = new Int32Array(classCount)
    this.left = new Int32Array(classCount)
    this.right = new Int32Array(classCount)
    this.passed = new Int32Array(classCount)
    this.sideCosts = new Float64Array(classCount + 1).map((_, count) => Math.log2(3 ** count - 2))
  }

  /** A column's cuts, ascending. */
  cuts(column: Float64Array): number[] {
    const cuts: number[] = []
    this.gain(column, cuts)
    return cuts.sort((a, b) => a - b)
  }

  /** The bits per row that a column's cuts gain in all. The cuts are added to `cuts`. */
  gain(column: Float64Array, cuts?: number[]): number {
    const { rows, values, labels, pending } = this
    const given = this.outcome.labels
    columnOrder(column, rows)
    for (let i = 0; i < rows.length; i++) {
      values[i] = column[rows[i]]
      labels[i] = given[rows[i]]
    }
    let gain = 0
    // The spans that wait lie end to end, so only their starts are stacked.
    pending[0] = 0
    for (let waiting = 1, end = rows.length; waiting > 0;) {
      const start = pending[waiting - 1]
      const best = this.bestCut(start, end)
      if (best) {
        gain += best.gain / rows.length
        cuts?.push((values[best.middle - 1] + values[best.middle]) / 2)
        pending[waiting++] = best.middle
      } else {
        end = start
        waiting--
      }
    }
    return gain
  }

  /** The cut of a span that gains most bits, if it gains more than it costs to describe. */
  private bestCut(start: number, end: number): { middle: number; gain: number } | null {
    const { all, left, right } = this
    this.count(all, start, end)
    const classCount = classesAmong(all)
    if (classCount < 2) return null
    const whole = this.information(all, end - start)
    // The cost also has the description of each side, which is never negative.
    const leastCost =
      Math.log2(this.encoding === 'rows' ? end - start - 1 : this.cutCount(start, end)) +
      this.sideCosts[classCount] -
      (classCount * whole) / (end - start)
    const middle =
      whole > leastCost
        ? this.leastRemaining(start, end, whole, whole - Math.max(leastCost, 1e-9))
        : 0
    if (middle === 0) return null
    const gain = whole - this.remaining(start, middle, end)
    const cost =
      leastCost + this.description(left, middle - start) + this.description(right, end - middle)
    return gain > cost ? { middle, gain } : null
  }

  /**
   * The first cut that leaves the least information, or 0 if none leaves less than `least`. Moving a row to
   * the left changes only its own class's terms, so they are kept as a running sum.
   */
  private leastRemaining(start: number, end: number, whole: number, least: number): number {
    const { values, labels, terms, all, passed } = this
    for (let k = 0; k < passed.length; k++) passed[k] = 0
    const rounding = ROUNDING * terms[end - start]
    let classTerms = terms[end - start] - whole
    let middle = 0
    for (let i = start + 1; i < end; i++) {
      const label = labels[i - 1]
      const before = passed[label]++
      const after = all[label] - before
      classTerms += terms[before + 1] - terms[before] + (terms[after - 1] - terms[after])
      const remaining = terms[i - start] + terms[end - i] - classTerms
      if (remaining > least + rounding || values[i - 1] === values[i]) continue
      // Only a near tie needs the exact sums.
      if (
        remaining < least - rounding ||
        this.remaining(start, i, end) < (middle > 0 ? this.remaining(start, middle, end) : least)
      ) {
        least = remaining
        middle = i
      }
    }
    return middle
  }

  /** The information that a cut leaves. It counts the two sides into `left` and `right`. */
  private remaining(start: number, middle: number, end: number): number {
    const { all, left, right } = this
    this.count(left, start, middle)
    for (let k = 0; k < all.length; k++) right[k] = all[k] - left[k]
    return this.information(left, middle - start) + this.information(right, end - middle)
  }

  /** The number of places between distinct values. */
  private cutCount(start: number, end: number): number {
    let count = 0
    for (let i = start + 1; i < end; i++) count += Number(this.values[i - 1] !== this.values[i])
    return count
  }

  /** Counts a span's rows by class. */
  private count(counts: Int32Array, start: number, end: number): void {
    const { labels } = this
    for (let k = 0; k < counts.length; k++) counts[k] = 0
    for (let i = start; i < end; i++) counts[labels[i]]++
  }

  /** The entropy of the counts in bits, times their total. */
  private information(counts: Int32Array, total: number): number {
    let terms = 0
    for (let k = 0; k < counts.length; k++) terms += this.terms[counts[k]]
    return this.terms[total] - terms
  }

  /** The number of classes in a span, times their entropy. */
  private description(counts: Int32Array, total: number): number {
    return (classesAmong(counts) * this.information(counts, total)) / total
  }
}
