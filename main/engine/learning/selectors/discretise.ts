import { order } from '../../statistics/descriptive'
import type { ClassOutcome } from '../dataset'
import { information } from '../entropy'

/** What naming a cut costs: the bits to pick one of the rows, or one of the distinct values. */
export type CutEncoding = 'rows' | 'distinct'

/** Fayyad and Irani's (1993) cuts, ascending, and the bits per row that they gain in all. */
export function mdlCuts(
  values: Float64Array,
  { classes, labels }: ClassOutcome,
  encoding: CutEncoding,
): { cuts: number[]; gain: number } {
  const sorted = order(values)
  const [all, left, right] = [0, 1, 2].map(() => new Float64Array(classes.length))
  const count = (counts: Float64Array, start: number, end: number): void => {
    counts.fill(0)
    for (let i = start; i < end; i++) counts[labels[sorted[i]]]++
  }
  /** The number of classes present, times their entropy. */
  const description = (counts: Float64Array, rows: number): number =>
    (counts.filter(Boolean).length * information(counts)) / rows

  const cuts: number[] = []
  let gain = 0
  const pending = [[0, sorted.length]]
  for (let span = pending.pop(); span; span = pending.pop()) {
    const [start, end] = span
    count(all, start, end)
    left.fill(0)
    right.set(all)
    let [least, middle, distinct] = [information(all) - 1e-9, 0, 0]
    for (let i = start; i < end - 1; i++) {
      left[labels[sorted[i]]]++
      right[labels[sorted[i]]]--
      if (values[sorted[i]] === values[sorted[i + 1]]) continue
      distinct++
      const remaining = information(left) + information(right)
      if (remaining < least) [least, middle] = [remaining, i + 1]
    }
    if (middle === 0) continue
    count(left, start, middle)
    count(right, middle, end)
    const cost =
      Math.log2(encoding === 'rows' ? end - start - 1 : distinct) +
      Math.log2(3 ** all.filter(Boolean).length - 2) -
      description(all, end - start) +
      description(left, middle - start) +
      description(right, end - middle)
    if (information(all) - least <= cost) continue
    gain += (information(all) - least) / sorted.length
    cuts.push((values[sorted[middle - 1]] + values[sorted[middle]]) / 2)
    pending.push([start, middle], [middle, end])
  }
  return { cuts: cuts.sort((a, b) => a - b), gain }
}
