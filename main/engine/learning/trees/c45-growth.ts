import { countUpTo, mean, sum } from '../../statistics/descriptive'
import type { ClassOutcome } from '../dataset'
import { information } from '../entropy'
import { type Training, valuesOf } from '../training'
import { Impurity } from './impurity'
import { Sorter } from './sorter'

/** C4.5 treats smaller differences as zero. */
export const SMALL = 1e-6
const MAX_DEPTH = 200

export interface C45Node {
  rows: Int32Array
  split?: { column: number; threshold: number; left: C45Node; right: C45Node }
}

interface Cut {
  readonly column: number
  readonly midpoint: number
  readonly gain: number
  readonly ratio: number
}

export function divide(rows: Int32Array, values: Float64Array, threshold: number): Int32Array[] {
  return [
    rows.filter((row) => values[row] <= threshold),
    rows.filter((row) => values[row] > threshold),
  ]
}

/** The unpruned tree of Quinlan's C4.5, release 8, for numeric columns. */
export function growC45(
  training: Training<ClassOutcome>,
  rows: Int32Array,
  minLeaf: number,
): C45Node {
  const { outcome, weights, rowCount } = training
  const columns = valuesOf(training)
  const sorter = new Sorter(training)
  const impurity = new Impurity(outcome, 'information-gain')
  const gains = sorter.gains

  function bestCut(column: number, rows: Int32Array, total: number): Cut | undefined {
    const least = Math.max(minLeaf, Math.min(25, (0.1 * total) / outcome.classes.length)) - SMALL
    const [values, { sorted }] = [columns[column], sorter]
    sorter.sort(column)
    impurity.scan(sorter, rows.length - 1)
    let [cuts, left, best, bestLeft, bestGain] = [0, 0, -1, 0, 0]
    for (let i = 0; i < rows.length - 1; i++) {
      left += weights[sorted[i]]
      if (values[sorted[i]] === values[sorted[i + 1]] || left < least || total - left < least)
        continue
      cuts++
      if (gains[i] / total > bestGain + SMALL)
        [best, bestLeft, bestGain] = [i, left, gains[i] / total]
    }
    // Release 8 charges a numeric column the bits that it takes to name one of its cuts.
    const gain = bestGain - Math.log2(cuts) / total
    if (best < 0 || gain < SMALL) return undefined
    const [below, above] = [values[sorted[best]], values[sorted[best + 1]]]
    // The margin keeps a value that lies at the midpoint on the left, whatever the rounding.
    const midpoint = below + (0.5 + 1e-9) * (above - below)
    const ratio = (gain * total) / information([bestLeft, total - bestLeft])
    return { column, midpoint: midpoint < above ? midpoint : below, gain, ratio }
  }

  function grow(rows: Int32Array, depth: number): C45Node {
    const total = sum(Array.from(rows, (row) => weights[row]))
    if (depth === MAX_DEPTH || !impurity.open(sorter, rows, 0, rows.length)) return { rows }
    sorter.choose(rows, 0, rows.length)
    const cuts = columns.flatMap((_, column) => bestCut(column, rows, total) ?? [])
    const enough = mean(cuts.map(({ gain }) => gain)) - 1e-3
    let best: Cut | undefined
    for (const cut of cuts)
      if (cut.gain >= enough && cut.ratio > (best?.ratio ?? 0) + SMALL) best = cut
    if (!best) return { rows }
    // The threshold is the greatest training value that does not pass the midpoint.
    const { column, midpoint } = best
    const seen = columns[column].toSorted()
    const place = countUpTo(seen, midpoint)
    // The threshold is raised very slightly, so that the same value with different rounding still
    // goes left.
    const epsilon = 1e-13 * Math.max(-seen[0], seen[rowCount - 1])
    const threshold = seen[place - 1] + Math.min(epsilon, (seen[place] - seen[place - 1]) / 4)
    const [left, right] = divide(rows, columns[column], threshold).map((part) =>
      grow(part, depth + 1),
    )
    return { rows, split: { column, threshold, left, right } }
  }

  return grow(rows, 0)
}
