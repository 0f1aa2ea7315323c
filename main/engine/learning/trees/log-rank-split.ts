import { countUpTo } from '../../statistics/descriptive'
import type { SurvivalOutcome } from '../dataset'
import { gridFor, hazardOn, type TimeGrid } from '../models/hazard'
import type { Tree } from '../models/trees'
import type { Criterion } from './grower'
import type { Sorter } from './sorter'

/**
 * The exact log-rank χ² of every cut of a node in O(n log n). With Y at risk at an event time, L of
 * them on the left, and c = d(Y − d)/(Y − 1), the variance is Σ cL/Y − Σ cL²/Y². The first sum is
 * additive over rows, and the second over pairs of rows, which a tree of sums gathers.
 *
 * A leaf holds its Nelson-Aalen hazard and, as its risk, that hazard's mean over the training
 * events' times (Ishwaran's mortality).
 */
export class LogRankSplit implements Criterion {
  readonly outputs = 1
  readonly grid: TimeGrid
  /** By row: the share of all training events that happen at or after its time. */
  private readonly laterEvents: Float64Array
  /** By level, which is how many of the node's event times have passed: the running sum of d/Y. */
  private readonly hazards: Float64Array
  /** By level: a row that had its event then. */
  private readonly eventRows: Int32Array
  private levels = 0

  constructor(private readonly outcome: SurvivalOutcome) {
    const { days, events } = outcome
    const n = days.length
    this.grid = gridFor(outcome)
    this.hazards = new Float64Array(n + 1)
    this.eventRows = new Int32Array(n + 1)
    const negated = days
      .filter((_, row) => events[row])
      .map((day) => -day)
      .sort()
    this.laterEvents = days.map((day) => countUpTo(negated, -day) / negated.length)
  }

  open(sorter: Sorter, rows: Int32Array, start: number, end: number): boolean {
    const { days, events } = this.outcome
    const { hazards } = this
    // `sums` takes, for each level, the running sums of c/Y and c/Y².
    const { sorted, weights, labels, values, sums } = sorter
    const count = end - start
    sorter.choose(rows, start, end)
    sorter.sortByDays()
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
        sums[2 * k + 2] = sums[2 * k] + c / atRisk
        sums[2 * k + 3] = sums[2 * k + 1] + c / (atRisk * atRisk)
        this.eventRows[++k] = sorted[first]
      }
      for (let i = first; i < last; i++) {
        const row = sorted[i]
        labels[row] = k
        values[row] = weights[row] * (events[row] - hazards[k])
      }
      atRisk -= leaving
    }
    this.levels = k
    return k > 0
  }

  scan({ kernel }: Sorter, count: number): void {
    kernel.scanLogRank(count, this.levels)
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
