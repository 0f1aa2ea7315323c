import fc from 'fast-check'
import { expect, test } from 'vitest'
import { childOf, LEAF, leafFinder } from '../../../main/engine/learning/models/trees'
import { Grower } from '../../../main/engine/learning/trees/grower'
import { Impurity } from '../../../main/engine/learning/trees/impurity'
import { Sorter } from '../../../main/engine/learning/trees/sorter'
import { range, transpose } from '../../../main/engine/learning/vectors'
import { correlation, sum } from '../../../main/engine/statistics/descriptive'
import {
  addProducts,
  addSquaredDistances,
  addSymmetricProducts,
} from '../../../main/engine/statistics/products'
import { Random } from '../../../main/engine/statistics/random'
import { classes, column, datasetOf, frontOf, largestGap } from '../../support/learning'

const random = new Random(1)
const matrix = (rows, length) =>
  range(rows).map(() => Float64Array.from(range(length), () => random.normal()))

test.each([
  [1, 1, 1],
  [3, 0, 2],
  [5, 513, 7],
  [67, 3, 259],
  [2, 257, 256],
])('products of %d by %d by %d have the digits of plain loops', (rows, depth, width) => {
  const [start, factors, sources] = [matrix(rows, width), matrix(rows, depth), matrix(depth, width)]
  for (const [add, term] of [
    [addProducts, (a, b) => a * b],
    [addSquaredDistances, (a, b) => (a - b) * (a - b)],
  ] as const) {
    const targets = start.map((row) => row.slice())
    add(targets, factors, sources)
    expect(targets).toEqual(
      start.map((row, i) =>
        row.map((first, j) =>
          factors[i].reduce((total, a, k) => total + term(a, sources[k][j]), first),
        ),
      ),
    )
  }
})

test.each([1, 6, 70, 330])('symmetric products of %d vectors are the full ones', (count) => {
  const sides = matrix(count, 5)
  const [half, full] = [addSymmetricProducts, addProducts].map((add) => {
    const targets = sides.map(() => new Float64Array(count))
    add(targets, sides, transpose(sides, 5))
    return targets.flatMap((row) => [...row])
  })
  expect(largestGap(half, full)).toBe(0)
})

function trainingOf(rows, classCount = 3) {
  const draw = (bound) => range(rows).map(() => random.integer(bound))
  const columns = [column('tied', draw(5)), column('distinct', matrix(1, rows)[0])]
  const weights = Float64Array.from(range(rows), () => 0.1 + random.uniform())
  return { ...datasetOf(columns, classes(draw(classCount), classCount)), weights }
}

test.each([1, 17, 64, 200, 9000])('any subset of %d rows is sorted as by a plain sort', (rows) => {
  const training = trainingOf(rows)
  const sorter = new Sorter(training)
  for (const count of [rows, 1, 33, 2, 3, 31, 32, 700, rows >> 1, 5, 100].filter(
    (n) => n <= rows,
  )) {
    const subset = Int32Array.from(random.shuffle(range(rows)).slice(0, count))
    sorter.choose(subset, 0, count)
    training.columns.forEach(({ values }, j) => {
      sorter.sort(j)
      expect(sorter.sorted.slice(0, count)).toEqual(
        subset.toSorted((a, b) => values[a] - values[b] || a - b),
      )
    })
  }
})

test('the scans give the fall in Gini impurity and in squared error at every cut', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 40 }), (count) => {
      const training = trainingOf(count)
      const { weights, outcome } = training
      const sorter = new Sorter(training)
      const all = Int32Array.from(range(count))
      sorter.choose(all, 0, count)
      sorter.sort(1)
      const rows = [...sorter.sorted.slice(0, count)]
      const error = (some, targetOf) => {
        const mean =
          sum(some.map((i) => weights[i] * targetOf(i))) / sum(some.map((i) => weights[i]))
        return sum(some.map((i) => weights[i] * (targetOf(i) - mean) ** 2))
      }
      const expectFalls = (impurity) => {
        const falls = range(count - 1).map(
          (i) => impurity(rows) - impurity(rows.slice(0, i + 1)) - impurity(rows.slice(i + 1)),
        )
        expect(largestGap(sorter.gains.slice(0, count - 1), falls)).toBeLessThan(1e-10)
      }

      const gini = new Impurity(outcome, 'gini')
      gini.open(sorter, all, 0, count)
      gini.scan(sorter, count - 1)
      expectFalls((some) =>
        sum(range(3).map((k) => error(some, (i) => Number(outcome.labels[i] === k)))),
      )

      sorter.values.set(weights.map((weight, i) => weight * outcome.labels[i]))
      sorter.kernel.scanSquares(count - 1, sum(sorter.values), sum(weights))
      expectFalls((some) => error(some, (i) => outcome.labels[i]))
    }),
    { seed: 1, numRuns: 30 },
  )
})

test('rows dealt down a tree together reach the leaves that they reach alone', () => {
  const training = trainingOf(300)
  const grower = new Grower(training, new Impurity(training.outcome, 'gini'), { minLeaf: 1 })
  const tree = grower.grow(training.weights, random)
  for (const rows of [0, 1, 2, 500]) {
    const columns = trainingOf(rows).columns.map(({ values }) => values)
    const walk = (row, node = 0) =>
      tree.feature[node] === LEAF ? node : walk(row, childOf(tree, node, columns, row))
    expect([...leafFinder(columns, rows)(tree)]).toEqual(range(rows).map((row) => walk(row)))
  }
})

test.each([0.5, 0.9])('correlation at %d keeps what comparing every pair keeps', (threshold) => {
  const sources = matrix(400, 60)
  const columns = range(700).map((j) => {
    const [source, noise] = [sources[random.integer(sources.length)], random.uniform()]
    return column(
      `f${j}`,
      source.map((value) => (j % 2 ? value : -value) + noise * random.normal()),
    )
  })
  const expected = []
  for (const own of columns)
    if (expected.every(({ values }) => Math.abs(correlation(values, own.values)) <= threshold))
      expected.push(own)
  const { training } = frontOf(datasetOf(columns, classes(range(60).map((row) => row % 2))), {
    selectors: [{ use: 'correlation', threshold, prefer: 'order' }],
  })
  expect(expected.length).toBeGreaterThan(256)
  expect(training.columns.map(({ name }) => name)).toEqual(expected.map(({ name }) => name))
})
