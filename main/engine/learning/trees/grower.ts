import * as z from 'zod'
import { indices } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { LEAF, type Tree } from '../models/trees'
import { type Training, valuesOf } from '../training'
import type { Bins, Partition } from './bins'
import { Sorter } from './sorter'

/** What a tree is grown to separate. */
export interface Criterion {
  readonly outputs: number
  /** Takes `rows[start..end)` as the current node. Returns whether splitting it could gain. */
  open(sorter: Sorter, rows: Int32Array, start: number, end: number): boolean
  /** For each i below `count`, sets the sorter's gain of sending `sorted[0..i]` to the left. */
  scan(sorter: Sorter, count: number): void
  /** Writes the current node's prediction into the tree, as a leaf. */
  close(tree: Tree, node: number): void
}

export interface Growth {
  readonly minLeaf: number
  readonly maxDepth?: number
  /** How many features each node tries, drawn at random; by default all. Covariates are always tried. */
  readonly featuresPerSplit?: number
  readonly minGain?: number
  /** For a least-squares criterion that tries every feature: cuts are then tried between bins only. */
  readonly bins?: Bins
}

export function minLeafParam(usual: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).default(usual).describe('The minimum number of rows in a leaf.')
}

export const maxDepthParam = z.int().min(1).describe('The maximum depth of a tree.')

/** A node's value is the weighted mean of its children's, so that changes along a path add up. */
export function averageUpwards({ feature, right, size, value }: Tree): void {
  const outputs = value.length / feature.length
  for (let node = feature.length - 1; node >= 0; node--) {
    if (feature[node] === LEAF) continue
    const [a, b] = [node + 1, right[node]]
    size[node] = size[a] + size[b]
    for (let k = 0; k < outputs; k++)
      value[node * outputs + k] =
        (size[a] * value[a * outputs + k] + size[b] * value[b * outputs + k]) / size[node]
  }
}

/** A copy of a draft's first nodes. */
function finished(draft: Tree, nodes: number, outputs: number): Tree {
  const tree: Tree = {
    feature: draft.feature.slice(0, nodes),
    threshold: draft.threshold.slice(0, nodes),
    right: draft.right.slice(0, nodes),
    size: draft.size.slice(0, nodes),
    value: draft.value.slice(0, nodes * outputs),
  }
  if (draft.hazard) tree.hazard = draft.hazard
  averageUpwards(tree)
  return tree
}

/** Grows any number of binary trees on one set of rows. */
export class Grower {
  /** By column: the summed gain of its splits in all trees so far. */
  readonly gains: number[]
  private readonly columns: Float64Array[]
  private readonly sorter: Sorter
  /** Covariates, then features. */
  private readonly candidates: Int32Array
  private readonly covariateCount: number
  /** By column: its place in the latest draw. */
  private readonly turns: Int32Array
  private readonly rows: Int32Array
  /** Every tree is written over the one before, because growing new arrays takes a small tree much of its time. */
  private readonly draft: Tree = { feature: [], threshold: [], right: [], size: [], value: [] }
  /** `cut` is the last place on the left among the sorted rows, or with bins the last bin. */
  private readonly best = { column: LEAF, gain: 0.5, cut: 0 }

  constructor(
    training: Training,
    private readonly criterion: Criterion,
    private readonly growth: Growth,
  ) {
    const isFeature = (j: number): number => Number(training.columns[j].role === 'feature')
    this.columns = valuesOf(training)
    this.gains = this.columns.map(() => 0)
    this.sorter = new Sorter(training)
    this.candidates = indices(this.columns.length).sort((a, b) => isFeature(a) - isFeature(b))
    this.covariateCount = this.candidates.filter((j) => !isFeature(j)).length
    this.turns = new Int32Array(this.columns.length)
    this.rows = new Int32Array(training.rowCount)
  }

  /** Rows of weight 0 are left out. */
  grow(weights: Float64Array, random: Random): Tree {
    const { rows, criterion, best, sorter } = this
    const { minLeaf, maxDepth = Infinity, bins } = this.growth
    const { outputs } = criterion
    const tree = this.draft
    tree.hazard = undefined
    let nodes = 0
    sorter.weights.set(weights)
    let count = 0
    for (let row = 0; row < weights.length; row++) {
      rows[count] = row
      count += Number(weights[row] > 0)
    }
    const pending = [{ start: 0, end: count, depth: 0, rightOf: LEAF }]
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { start, end, depth, rightOf } = next
      const node = nodes++
      if (rightOf !== LEAF) tree.right[rightOf] = node
      best.column = LEAF
      const mayGain = criterion.open(sorter, rows, start, end)
      if (depth === 0) bins?.plant(sorter, rows.subarray(start, end))
      if (mayGain && end - start >= 2 * minLeaf && depth < maxDepth) {
        if (bins) bins.choose(rows.subarray(start, end), pending.length)
        else sorter.choose(rows, start, end)
        this.search(end - start, random)
      }
      tree.feature[node] = best.column
      tree.threshold[node] = 0
      tree.right[node] = 0
      tree.size[node] = 0
      for (let k = 0; k < outputs; k++) tree.value[node * outputs + k] = 0
      if (best.column === LEAF) {
        for (let i = start; i < end; i++) tree.size[node] += weights[rows[i]]
        criterion.close(tree, node)
        continue
      }
      const { leftCount, below, above } = this.partition(start, end)
      const middle = start + leftCount
      if (depth + 1 < maxDepth)
        bins?.handDown(rows.subarray(start, middle), rows.subarray(middle, end))
      const midpoint = (below + above) / 2
      tree.threshold[node] = midpoint < above ? midpoint : below
      this.gains[best.column] += best.gain
      pending.push(
        { start: middle, end, depth: depth + 1, rightOf: node },
        { start, end: middle, depth: depth + 1, rightOf: LEAF },
      )
    }
    return finished(tree, nodes, outputs)
  }

  /** Puts the rows on the left of the best cut before the others. */
  private partition(start: number, end: number): Partition {
    const { sorter, growth, rows } = this
    const { column, cut } = this.best
    if (growth.bins) return growth.bins.partition(column, cut, rows.subarray(start, end))
    sorter.sort(column)
    for (let i = start; i < end; i++) rows[i] = sorter.sorted[i - start]
    const values = this.columns[column]
    return {
      leftCount: cut + 1,
      below: values[rows[start + cut]],
      above: values[rows[start + cut + 1]],
    }
  }

  private search(count: number, random: Random): void {
    const { candidates, covariateCount, turns, best } = this
    const { featuresPerSplit, minGain = 1e-12, bins } = this.growth
    best.gain = minGain
    if (featuresPerSplit !== undefined && featuresPerSplit < candidates.length) {
      for (let at = 0, left = featuresPerSplit; at < candidates.length && left > 0; at++) {
        const varies = this.tryColumn(this.draw(at, random), count, false)
        // A feature that is constant here does not use up a draw.
        if (varies && at >= covariateCount) left--
      }
      return
    }
    // If all features are tried, the random order only breaks ties, so they are read in memory
    // order.
    for (let at = 0; at < candidates.length; at++)
      turns[featuresPerSplit === undefined ? candidates[at] : this.draw(at, random)] = at
    if (bins) this.searchBins(bins)
    else
      for (let column = 0; column < turns.length; column++)
        this.tryColumn(column, count, this.winsTies(column))
  }

  private winsTies(column: number): boolean {
    return this.best.column !== LEAF && this.turns[column] < this.turns[this.best.column]
  }

  private searchBins(bins: Bins): void {
    const { best } = this
    for (let column = 0; column < this.columns.length; column++) {
      const gain = bins.bestGain(column, this.growth.minLeaf, best.gain)
      if (gain > best.gain || (gain === best.gain && this.winsTies(column))) {
        best.column = column
        best.gain = gain
        best.cut = bins.latestCut
      }
    }
  }

  /**
   * The column to try at this turn: the covariates in order, and then a random feature that has not
   * been tried.
   */
  private draw(turn: number, random: Random): number {
    const { candidates } = this
    const place =
      turn < this.covariateCount ? turn : turn + random.integer(candidates.length - turn)
    const column = candidates[place]
    candidates[place] = candidates[turn]
    return (candidates[turn] = column)
  }

  /** Keeps the column's best cut if it is the best so far. Returns whether the column varies. */
  private tryColumn(column: number, count: number, winsTies: boolean): boolean {
    const { best, sorter } = this
    const { minLeaf } = this.growth
    sorter.sort(column)
    if (!sorter.rises(column, 0, count - 1)) return false
    this.criterion.scan(sorter, count - minLeaf)
    const cut = sorter.bestCut(column, minLeaf - 1, count - minLeaf, best.gain)
    if (cut >= 0 && (winsTies || sorter.gains[cut] > best.gain)) {
      best.column = column
      best.gain = sorter.gains[cut]
      best.cut = cut
    }
    return true
  }
}
