import fc from 'fast-check'
import { expect, test } from 'vitest'
import { boosting } from '../../../main/engine/learning/learners/boosting'
import { valuesOf } from '../../../main/engine/learning/training'
import { Bins, binsOf } from '../../../main/engine/learning/trees/bins'
import { Grower } from '../../../main/engine/learning/trees/grower'
import { range } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'
import { classes, column, datasetOf } from '../../support/learning'

test('bins keep the order of the values, and never part equal ones', () => {
  const property = fc.property(fc.integer({ min: 1, max: 900 }), fc.nat(), (levels, seed) => {
    const random = new Random(seed)
    const values = Float64Array.from({ length: 1500 }, () =>
      Math.floor(levels * random.uniform() ** 3),
    ).sort()
    const bins = binsOf(values)
    const isRight = (row) =>
      bins[row + 1] === bins[row] ||
      (bins[row + 1] === bins[row] + 1 && values[row + 1] > values[row])
    expect(range(1499).every(isRight)).toBe(true)
    expect(bins[1499] + 1).toBe(Math.min(new Set(values).size, 256))
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})

test('bins of distinct values are of equal size', () => {
  const values = Float64Array.from(range(2560), (row) => Math.exp(-row / 100))
  expect([...binsOf(values)]).toEqual(range(2560).map((row) => 255 - Math.floor(row / 10)))
})

test('histograms found by subtraction give the very trees of those found by summing', () => {
  const random = new Random(4)
  const features = range(10).map(() => range(400).map(() => random.normal()))
  const labels = range(400).map((row) => Number(features[9][row] > random.normal()))
  const data = datasetOf(
    features.map((values, j) => column(`f${j}`, values)),
    classes(labels),
  )
  const training = { ...data, weights: Float64Array.from(labels, () => 0.1 + random.uniform()) }
  const squares = {
    outputs: 1,
    open({ values }) {
      values.set(labels.map((label, row) => (label - 0.3) * training.weights[row]))
      return true
    },
    close() {},
  }
  // The number of nodes whose histograms are kept: none, too few, and enough.
  const [summed, ...subtracted] = [0, 3, 7].map((kept) => {
    const bins = new Bins(valuesOf(training), 400, kept)
    const grower = new Grower(training, squares, { minLeaf: 2, maxDepth: 7, bins })
    return [1, 2].map((seed) => grower.grow(training.weights, new Random(seed)))
  })
  expect(summed[0].feature.length).toBeGreaterThan(40)
  expect(subtracted).toEqual([summed, summed])
})

// Rows of weight 0 are left out of every tree, but bring the table past the size at which it is binned.
test.each([
  [2, { minLeaf: 1 }],
  [3, { minLeaf: 25, maxDepth: 5 }],
])('with a bin for each value, %i classes get the trees of exact boosting', (count, params) => {
  const random = new Random(count)
  const features = range(11).map((j) => range(1100).map(() => random.integer(1 + 25 * j) / 7))
  const labels = range(1100).map(
    (row) =>
      (Number(features[3][row] + 3 * random.normal() > 5) + Number(features[9][row] > 20)) % count,
  )
  const weights = Float64Array.from(labels, (_, row) => (row < 900 ? 0.5 + random.uniform() : 0))
  const [exact, binned] = [900, 1100].map((rows) => {
    const columns = features.map((values, j) => column(`f${j}`, values.slice(0, rows)))
    const data = datasetOf(columns, classes(labels.slice(0, rows)))
    const settings = boosting.params.parse({ ...params, rounds: 8 })
    const training = { ...data, weights: weights.slice(0, rows) }
    return boosting.fit(training, settings, { random: new Random(0) }).trees
  })
  const close = (values) => values.map((value) => expect.closeTo(value, 9))
  expect(binned).toEqual(
    exact.map((tree) => ({ ...tree, size: close(tree.size), value: close(tree.value) })),
  )
})
