import * as z from 'zod'
import { indices } from '../../statistics/descriptive'
import { index, limits, list, numbers } from '../stored'
import { range, vectors } from '../vectors'
import { hazard, timeGrid } from './hazard'
import type { ModelKind } from './kind'
import { link } from './link'

export const LEAF = -1
const MAX_NODES = 2 * limits.rows

/** Nodes in preorder: a row at or below the threshold goes on to the next node. */
const tree = z.strictObject({
  feature: list(z.int().min(LEAF), MAX_NODES).min(1),
  threshold: numbers,
  right: list(index, MAX_NODES),
  /** The training weight that reached each node. */
  size: numbers,
  /** By node, then by output. */
  value: numbers,
  /** In a survival tree, by node; empty except at leaves. */
  hazard: list(hazard, MAX_NODES).optional(),
  /** In an amalgamated tree, each leaf's risk group, from 1 (lowest risk); 0 at other nodes. */
  group: list(index, MAX_NODES).optional(),
})
export type Tree = z.infer<typeof tree>

/** score = base + rate × the sum of the trees' values. */
export const forestShape = {
  base: numbers,
  rate: z.number().positive(),
  trees: list(tree, limits.trees * 3).min(1),
}
export type Forest = z.infer<z.ZodObject<typeof forestShape>>

export const treesSchema = z.strictObject({
  kind: z.literal('trees'),
  link,
  ...forestShape,
  /** By input: its splits' summed gain. */
  gains: numbers,
  grid: timeGrid.optional(),
})
export type TreesModel = z.infer<typeof treesSchema>

export function childOf(
  { feature, threshold, right }: Tree,
  node: number,
  columns: readonly Float64Array[],
  row: number,
): number {
  return columns[feature[node]][row] <= threshold[node] ? node + 1 : right[node]
}

/**
 * Returns a function that finds each row's leaf. Its next call overwrites the result. The rows at a
 * node are partitioned together, without branching, which is much faster than following each row
 * down the tree.
 */
export function leafFinder(
  columns: readonly Float64Array[],
  rowCount: number,
): (tree: Tree) => Int32Array {
  return leafFinderOf(columns, indices(rowCount), new Int32Array(rowCount))
}

/** The same for some rows, which it reorders. `leaves` is by row. */
function leafFinderOf(
  columns: readonly Float64Array[],
  rows: Int32Array,
  leaves: Int32Array,
): (tree: Tree) => Int32Array {
  /** A stack of nodes to visit: node, start of its rows, end of its rows. */
  const pending: number[] = []
  return ({ feature, threshold, right }) => {
    let node = 0
    let start = 0
    let end = rows.length
    for (let waiting = 0; ;) {
      while (feature[node] !== LEAF) {
        const values = columns[feature[node]]
        const limit = threshold[node]
        let middle = start
        for (let i = start; i < end; i++) {
          const row = rows[i]
          rows[i] = rows[middle]
          rows[middle] = row
          middle += +(values[row] <= limit)
        }
        if (middle === start) node = right[node]
        else {
          pending[waiting] = right[node++]
          pending[waiting + 1] = middle
          pending[waiting + 2] = end
          if (middle < end) waiting += 3
          end = middle
        }
      }
      for (let i = start; i < end; i++) leaves[rows[i]] = node
      if (waiting === 0) return leaves
      end = pending[--waiting]
      start = pending[--waiting]
      node = pending[--waiting]
    }
  }
}

/** Holds only if every node is reached exactly once, so that any walk of the tree ends. */
function isPreorder({ feature, right }: Tree): boolean {
  const pending = [0]
  for (let node = 0; node < feature.length; node++) {
    if (pending.pop() !== node) return false
    if (feature[node] !== LEAF) pending.push(right[node], node + 1)
  }
  return pending.length === 0
}

function holdsProbabilities({ base, rate, trees }: TreesModel): boolean {
  const sumsToOne = (value: number[], node: number): boolean =>
    Math.abs(base.reduce((sum, _, k) => sum + value[node * base.length + k], 0) - 1) < 1e-9
  return (
    base.every((value) => value === 0) &&
    Math.abs(rate * trees.length - 1) < 1e-9 &&
    trees.every(
      ({ value, feature }) =>
        value.every((p) => p >= 0) && feature.every((_, node) => sumsToOne(value, node)),
    )
  )
}

/** Rows go down all the trees in blocks, whose values stay in the cache while the rows are shuffled. */
const ROWS_AT_ONCE = 2048

export function forestScores(
  forest: Forest,
  columns: readonly Float64Array[],
  rowCount: number,
): Float64Array[] {
  return forestScoresAt(forest, columns, indices(rowCount))
}

/** By output, and then in the order of `rows`, which are distinct. */
export function forestScoresAt(
  { base, rate, trees }: Forest,
  columns: readonly Float64Array[],
  rows: Int32Array,
): Float64Array[] {
  const outputs = base.length
  const sums = vectors(outputs, rows.length)
  const leaves = new Int32Array(rows.reduce((last, row) => Math.max(last, row), 0) + 1)
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    const end = Math.min(first + ROWS_AT_ONCE, rows.length)
    const findLeaves = leafFinderOf(columns, rows.slice(first, end), leaves)
    for (const tree of trees) {
      findLeaves(tree)
      for (let k = 0; k < outputs; k++) {
        const sum = sums[k]
        for (let i = first; i < end; i++) sum[i] += tree.value[leaves[rows[i]] * outputs + k]
      }
    }
  }
  // Divides instead of multiplying, so that the mean of n ones is exactly 1.
  const divisor = rate === 1 / trees.length ? trees.length : 1 / rate
  return sums.map((sum, k) => sum.map((value) => base[k] + value / divisor))
}

/** Whether a forest's lengths and indices suit that many inputs and outputs. */
export function areWellFormed({ base, trees }: Forest, inputs: number, outputs: number): boolean {
  return (
    base.length === outputs &&
    trees.every((tree) => {
      const { feature, threshold, right, size, value, hazard, group } = tree
      return (
        [threshold, right, size, hazard ?? size, group ?? size].every(
          ({ length }) => length === feature.length,
        ) &&
        value.length === feature.length * outputs &&
        feature.every((input) => input < inputs) &&
        isPreorder(tree)
      )
    })
  )
}

/** By input: 1 if any tree splits on it. */
export function inputsSplitOn({ trees }: Forest, inputs: number): Uint8Array {
  const isUsed = new Uint8Array(inputs)
  for (const { feature } of trees)
    for (let node = 0; node < feature.length; node++)
      if (feature[node] !== LEAF) isUsed[feature[node]] = 1
  return isUsed
}

/** The same trees over the `used` inputs alone. */
export function renumbered(trees: Tree[], used: readonly number[], inputs: number): Tree[] {
  if (used.length === inputs) return trees
  const positions = new Int32Array(inputs)
  used.forEach((j, position) => (positions[j] = position))
  return trees.map((tree) => ({
    ...tree,
    feature: tree.feature.map((j) => (j === LEAF ? LEAF : positions[j])),
  }))
}

export const trees: ModelKind<TreesModel> = {
  scores: forestScores,
  fits: (model, inputs, outputs) =>
    model.gains.length === inputs &&
    (model.link === 'risk') === (model.grid !== undefined) &&
    model.trees.every(({ hazard }) => (model.link === 'risk') === (hazard !== undefined)) &&
    areWellFormed(model, inputs, outputs) &&
    (model.link !== 'probability' || holdsProbabilities(model)),
  compact(model, inputs) {
    const isUsed = inputsSplitOn(model, inputs)
    const used = range(inputs).filter((j) => isUsed[j])
    const trees = renumbered(model.trees, used, inputs)
    return { used, model: { ...model, trees, gains: used.map((j) => model.gains[j]) } }
  },
}
