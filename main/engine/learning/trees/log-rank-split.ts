import { countUpTo } from '../../statistics/descriptive'
import type { SurvivalOutcome } from '../dataset'
import { gridFor, hazardOn, type TimeGrid } from '../models/hazard'
import type { Tree } from '../models/trees'
import type { Criterion } from './grower'
import { Sorter } from './sorter'

/**
 * The exact log-rank χ² of every cut of a node in O(n log n). With Y at risk at an event time, L of
 * them on the left, and c = d(Y − d)/(Y − 1), the variance is Σ cL/Y − Σ cL²/Y². The first sum is
 * additive over rows, and the second over pairs of rows, which a Fenwick tree gathers.
 *
 * A leaf holds its Nelson-Aalen hazard and, as its risk, that hazard's mean over the training
 * events' times (Ishwaran's mortality).
 */
export class LogRankSplit implements Criterion {
  readonly outputs = 1
  readonly grid: TimeGrid
  private readonly byTime: Sorter
  /** By row: the share of all training events that happen at or after its time. */
  private readonly laterEvents: Float64Array
  /** By row, in the current node: how many event times it was at risk for. */
  private readonly level: Int32Array
  /** By level: running sums of d/Y, c/Y and c/Y². */
  private readonly hazards: Float64Array
  private readonly singles: Float64Array
  private readonly pairs: Float64Array
  /** By level: a row that had its event then. */
  private readonly eventRows: Int32Array
  private readonly fenwick: Float64Array
  private levels = 0

  constructor(private readonly outcome: SurvivalOutcome) {
    const { days, events } = outcome
    const n = days.length
    this.grid = gridFor(outcome)
    this.byTime = new Sorter([days], n)
    this.level = new Int32Array(n)
    this.hazards = new Float64Array(n + 1)
    this.singles = new Float64Array(n + 1)
    this.pairs = new Float64Array(n + 1)
    this.eventRows = new Int32Array(n + 1)
    this.fenwick = new Float64Array(2 * (n + 1))
    const negated = days
      .filter((_, row) => events[row])
      .map((day) => -day)
      .sort()
    this.laterEvents = days.map((day) => countUpTo(negated, -day) / negated.length)
  }

  open(rows: Int32Array, start: number, end: number, weights: Float64Array): boolean {
    const { days, events } = this.outcome
    const { level, hazards, singles, pairs } = this
    const { sorted } = this.byTime
    const count = end - start
    this.byTime.choose(rows, start, end)
    this.byTime.sort(0)
    let [atRisk, k] = [0, 0]
    for (let i = 0; i < count; i++) atRisk += weights[sorted[i]]
    for (let first = 0, last = 0; first < count; first = last) {
      let [failed, leaving] = [0, 0]
      for (; last < count && days[sorted[last]] === days[sorted[first]]; last++) {
        failed += weights[sorted[last]] * events[sorted[last]]
        leaving += weights[sorted[last]]
      }
      if (failed > 0) {
        const c = atRisk > 1 + 1e-9 ? (failed * (atRisk - failed)) / (atRisk - 1) : 0
        hazards[k + 1] = hazards[k] + failed / atRisk
        singles[k + 1] = singles[k] + c / atRisk
        pairs[k + 1] = pairs[k] + c / (atRisk * atRisk)
        this.eventRows[++k] = sorted[first]
      }
      for (let i = first; i < last; i++) level[sorted[i]] = k
      atRisk -= leaving
    }
    this.levels = k
    return k > 0
  }

  scan(sorted: Int32Array, count: number, weights: Float64Array, gains: Float64Array): void {
    const { level, hazards, singles, pairs, fenwick, levels } = this
    const { events } = this.outcome
    fenwick.fill(0, 0, 2 * levels + 2)
    let excess = 0
    let variance = 0
    let leftWeight = 0
    for (let i = 0; i < count; i++) {
      const row = sorted[i]
      const k = level[row]
      if (k > 0) {
        const weight = weights[row]
        const own = pairs[k]
        // A pair of rows shares the event times of the one that leaves first.
        let earlierWeight = 0
        let earlierPairs = 0
        for (let at = k; at > 0; at &= at - 1) {
          earlierWeight += fenwick[2 * at]
          earlierPairs += fenwick[2 * at + 1]
        }
        for (let at = k; at <= levels; at += at & -at) {
          fenwick[2 * at] += weight
          fenwick[2 * at + 1] += weight * own
        }
        const shared = earlierPairs + own * (leftWeight - earlierWeight)
        variance += weight * (singles[k] - weight * own - 2 * shared)
        excess += weight * (events[row] - hazards[k])
        leftWeight += weight
      }
      gains[i] = variance > 1e-9 ? (excess * excess) / variance : 0
    }
  }

  close(tree: Tree, node: number): void {
    const days: number[] = []
    const cumulativeHazard: number[] = []
    for (let k = 1; k <= this.levels; k++) {
      days.push(this.outcome.days[this.eventRows[k]])
      cumulativeHazard.push(this.hazards[k])
      tree.value[node] +=
        (this.hazards[k] - this.hazards[k - 1]) * this.laterEvents[this.eventRows[k]]
    }
    tree.hazard ??= []
    while (tree.hazard.length < node) tree.hazard.push([])
    tree.hazard.push(hazardOn(this.grid, { days, cumulativeHazard }))
  }
}
