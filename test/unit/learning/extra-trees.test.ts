import { expect, test } from 'vitest'
import { childOf, forestScoresAt, LEAF } from '../../../main/engine/learning/models/trees'
import { growExtraTrees } from '../../../main/engine/learning/trees/extra-trees'
import { range } from '../../../main/engine/learning/vectors'
import { indices, sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'

const rowCount = 5001
const random = new Random(1)
const drawn = (draw) => Float64Array.from({ length: rowCount }, draw)
const columns = range(5).map(() => drawn(() => random.normal()))
const residuals = [0, 1].map((k) => drawn((_, row) => Math.tanh(columns[k][row]) + random.normal()))
const curvatures = [0, 1].map(() => drawn(() => random.uniform()))

function pathOf(tree, row) {
  const path = [0]
  while (tree.feature[path.at(-1)] !== LEAF) path.push(childOf(tree, path.at(-1), columns, row))
  return path
}

test("each node of an extra tree holds its rows' Newton step, and its gain is that of its cut", () => {
  // With every draw under 0.8, no row is left out of the tree.
  const low = Object.assign(new Random(2), { uniform: () => 0.79 * random.uniform() })
  const { trees, gains } = growExtraTrees(
    columns,
    { residuals, curvatures },
    indices(rowCount),
    1,
    low,
  )
  const [tree] = trees
  const members = tree.feature.map(() => [])
  for (const row of range(rowCount)) for (const node of pathOf(tree, row)) members[node].push(row)
  const total = (values, node) => sum(members[node].map((row) => values[row]))
  const step = (node, k) => total(residuals[k], node) / (total(curvatures[k], node) + 0.5)
  const fit = (node) => sum([0, 1].map((k) => step(node, k) * total(residuals[k], node)))

  expect(tree.feature.length).toBeGreaterThan(15)
  expect(tree.size).toEqual(members.map(({ length }) => length))
  expect(tree.value).toEqual(
    members.flatMap((_, node) => [0, 1].map((k) => expect.closeTo(step(node, k), 3))),
  )
  const leaves = range(members.length).filter((node) => tree.feature[node] === LEAF)
  expect(sum(gains)).toBeCloseTo(sum(leaves.map(fit)) - fit(0), 6)
})

test('rows that are scored in blocks reach the leaves that they reach one by one', () => {
  const { trees } = growExtraTrees(
    columns,
    { residuals, curvatures },
    indices(500),
    3,
    new Random(3),
  )
  const rows = new Random(4).shuffle(indices(rowCount)).subarray(0, 4500)
  const [, scores] = forestScoresAt({ base: [0, 0], rate: 1, trees }, columns, rows)
  const plain = (row) => sum(trees.map((tree) => tree.value[2 * pathOf(tree, row).at(-1) + 1]))
  expect([...scores]).toEqual(Array.from(rows, (row) => expect.closeTo(plain(row), 12)))
})
