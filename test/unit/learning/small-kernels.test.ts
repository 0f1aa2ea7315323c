import { expect, test } from 'vitest'
import { columnOrder } from '../../../main/engine/learning/column-order'
import { softmaxRows, weightedLogSum } from '../../../main/engine/learning/softmax-rows'
import { range } from '../../../main/engine/learning/vectors'
import { sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'

test('a column of any length is ordered as a stable sort orders it', () => {
  const random = new Random(1)
  for (const length of random.shuffle(range(140))) {
    const values = new Float64Array(length).map((_, i) =>
      i % 2 ? random.normal() : Math.round(random.normal()),
    )
    expect([...columnOrder(values, new Int32Array(length))]).toEqual(
      range(length).sort((a, b) => values[a] - values[b]),
    )
  }
})

test('values that single precision cannot tell apart are ordered too', () => {
  const random = new Random(2)
  const sizes = [0, -0, 1, 1 + 2 ** -52, 1 + 2 ** -30, 1e-320, 1e-50, 1e39, 1e300, 1.7e308]
  for (let length = 1; length <= 128; length++) {
    const values = new Float64Array(length).map(
      () => (random.integer(2) || -1) * sizes[random.integer(sizes.length)],
    )
    expect([...columnOrder(values, new Int32Array(length))]).toEqual(
      range(length).sort((a, b) => values[a] - values[b]),
    )
  }
})

test.each([
  [3, 1],
  [3, 2001],
  [7, 10],
])('the softmax of %i classes and %i rows follows its definition', (classes, rowCount) => {
  const random = new Random(rowCount)
  const scores = range(classes).map(() => new Float64Array(rowCount).map(() => random.normal()))
  const weights = new Float64Array(rowCount).map((_, row) => (row < 5 ? (row + 1) % 3 : 1))
  const sums = range(rowCount).map((row) => sum(scores.map((own) => Math.exp(own[row]))))
  const { probabilities, tops, totals } = softmaxRows(scores)
  const errors = scores.flatMap((own, k) =>
    sums.map((total, row) => Math.abs(probabilities[k][row] - Math.exp(own[row]) / total)),
  )
  expect(Math.max(...errors)).toBeLessThan(1e-15)
  expect(weightedLogSum(totals, weights)).toBeCloseTo(
    sum(sums.map((total, row) => weights[row] * (Math.log(total) - tops[row]))),
    10,
  )
})
