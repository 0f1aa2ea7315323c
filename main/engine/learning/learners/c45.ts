import * as z from 'zod'
import { indices, sum } from '../../statistics/descriptive'
import { normalQuantile } from '../../statistics/normal'
import { learner } from '../entries'
import { information } from '../entropy'
import { LEAF, type Tree } from '../models/trees'
import { valuesOf } from '../training'
import { type C45Node, divide, growC45, SMALL } from '../trees/c45-growth'
import { minLeafParam } from '../trees/grower'

/** The errors to expect beyond those seen: the upper confidence limit of a binomial count. */
function extraErrors(total: number, errors: number, confidence: number): number {
  if (errors < 1) {
    const none = total * (1 - confidence ** (1 / total))
    return errors === 0 ? none : none + errors * (extraErrors(total, 1, confidence) - none)
  }
  if (errors + 0.5 >= total) return Math.max(total - errors, 0)
  const z = normalQuantile(1 - confidence)
  const rate = (errors + 0.5) / total
  const spread = z * Math.sqrt((rate * (1 - rate)) / total + (z / (2 * total)) ** 2)
  return (total * (rate + (z * z) / (2 * total) + spread)) / (1 + (z * z) / total) - errors
}

export const c45 = learner({
  id: 'c45',
  doc: "Quinlan's C4.5 tree, as in Weka's J48: split by gain ratio, then pruned by estimated error, with subtree raising.",
  outcomes: ['classes'],
  params: z.strictObject({
    confidence: z.number().min(1e-4).max(0.5).default(0.25).describe('Smaller values prune more.'),
    minLeaf: minLeafParam(2),
    prune: z.boolean().default(true).describe('Whether to prune by estimated error.'),
  }),
  fit(training, params) {
    const { outcome, weights } = training
    const columns = valuesOf(training)

    function totalsOf(rows: Int32Array): number[] {
      const totals = outcome.classes.map(() => 0)
      for (const row of rows) totals[outcome.labels[row]] += weights[row]
      return totals
    }
    function seen(rows: Int32Array): number {
      const totals = totalsOf(rows)
      return sum(totals) - Math.max(...totals)
    }
    function expected(rows: Int32Array): number {
      if (rows.length === 0) return 0
      return seen(rows) + extraErrors(sum(totalsOf(rows)), seen(rows), params.confidence)
    }
    /** The errors of a subtree's leaves, were it given these rows. */
    function errorsOf({ split }: C45Node, rows: Int32Array, errors: typeof seen): number {
      if (!split) return errors(rows)
      const [left, right] = divide(rows, columns[split.column], split.threshold)
      return errorsOf(split.left, left, errors) + errorsOf(split.right, right, errors)
    }
    function collapse(node: C45Node): C45Node {
      const { rows, split } = node
      if (!split || errorsOf(node, rows, seen) >= seen(rows) - 1e-3) return { rows }
      return { rows, split: { ...split, left: collapse(split.left), right: collapse(split.right) } }
    }
    function prune({ split }: C45Node, rows: Int32Array): C45Node {
      if (!split) return { rows }
      const parts = divide(rows, columns[split.column], split.threshold)
      const [left, right] = [prune(split.left, parts[0]), prune(split.right, parts[1])]
      const node = { rows, split: { ...split, left, right } }
      const larger = sum(totalsOf(right.rows)) > sum(totalsOf(left.rows)) - SMALL ? right : left
      const [asTree, asBranch] = [node, larger].map((option) => errorsOf(option, rows, expected))
      const slack = 0.1 + SMALL
      if (expected(rows) < Math.min(asTree, asBranch) + slack) return { rows }
      return asBranch < asTree + slack ? prune(larger, rows) : node
    }

    const tree: Tree = { feature: [], threshold: [], right: [], size: [], value: [] }
    const gains = columns.map(() => 0)
    function write({ rows, split }: C45Node): number {
      const totals = totalsOf(rows)
      const node = tree.feature.push(split?.column ?? LEAF) - 1
      tree.threshold.push(split?.threshold ?? 0)
      tree.right.push(0)
      tree.size.push(sum(totals))
      tree.value.push(...totals.map((total) => total / sum(totals)))
      if (split) {
        const left = write(split.left)
        tree.right[node] = tree.feature.length
        gains[split.column] += information(totals) - left - write(split.right)
      }
      return information(totals)
    }

    const all = indices(training.rowCount).filter((row) => weights[row] > 0)
    const grown = collapse(growC45(training, all, params.minLeaf))
    write(params.prune ? prune(grown, all) : grown)
    const base = outcome.classes.map(() => 0)
    return { kind: 'trees', link: 'probability', base, rate: 1, trees: [tree], gains }
  },
})
