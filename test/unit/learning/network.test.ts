import { expect, test } from 'vitest'
import { Layer, networkLoss } from '../../../main/engine/learning/learners/network-loss'
import { minimise } from '../../../main/engine/learning/minimise'
import { range } from '../../../main/engine/learning/vectors'
import { sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'

test.each([
  [7, 1, 1, 2, 1],
  [12, 8, 4, 4, 1],
  [9, 5, 6, 5, 1],
  // Weights this large saturate the units.
  [10, 3, 2, 3, 300],
])(
  "the network's loss and slopes are the definition's: %i rows, %i inputs, %i units, %i classes",
  (rowCount, inputs, units, classes, size) => {
    const random = new Random(rowCount)
    const draw = () => 2 * random.uniform() - 1
    const columns = range(inputs).map(() => ({ values: new Float64Array(rowCount).map(draw) }))
    const labels = Int32Array.from(range(rowCount), (row) => row % classes)
    const weights = new Float64Array(rowCount).map(() => 1.5 + draw())
    const hidden = new Layer(inputs, units, 0)
    const output = new Layer(units, classes, hidden.end)
    const placesIn = (layer) => range(layer.units).map((unit) => layer.placesOf(unit))
    const everyUnit = [hidden, output].flatMap(placesIn)
    const point = new Float64Array(output.end)
    for (const at of placesIn(hidden).flat()) point[at] = size * draw()
    for (const at of placesIn(output).flat()) point[at] = draw()
    const decay = 0.7 / size ** 2

    const sums = (layer, signals) =>
      placesIn(layer).map((places) => sum(places.map((at, n) => point[at] * (signals[n] ?? 1))))
    const plain = () => {
      const losses = range(rowCount).map((row) => {
        const signals = columns.map(({ values }) => values[row])
        const scores = sums(output, sums(hidden, signals).map(Math.tanh))
        return weights[row] * (Math.log(sum(scores.map(Math.exp))) - scores[labels[row]])
      })
      const squares = everyUnit.flatMap((places) => places.slice(0, -1).map((at) => point[at] ** 2))
      return (sum(losses) + (decay * sum(squares)) / 2) / sum(weights)
    }

    const training = { columns, outcome: { labels }, weights, rowCount }
    const gradient = new Float64Array(point.length)
    expect(networkLoss(training, hidden, output, decay)(point, gradient)).toBeCloseTo(plain(), 13)
    const used = new Set(everyUnit.flat())
    point.forEach((value, at) => {
      if (!used.has(at)) return expect(Math.abs(gradient[at])).toBe(0)
      const [above, below] = [1e-5, -1e-5, 0].map((step) => ((point[at] = value + step), plain()))
      expect(gradient[at]).toBeCloseTo((above - below) / 2e-5, 7)
    })
  },
)

test.each([2, 7, 40])("L-BFGS finds the floor of Rosenbrock's valley in %i dimensions", (count) => {
  const valley = (x, gradient) => {
    gradient.fill(0)
    let value = 0
    for (let i = 0; i < count - 1; i++) {
      const gap = x[i + 1] - x[i] ** 2
      value += 100 * gap ** 2 + (1 - x[i]) ** 2
      gradient[i] -= 400 * gap * x[i] + 2 * (1 - x[i])
      gradient[i + 1] += 200 * gap
    }
    return value
  }
  for (const x of minimise(valley, new Float64Array(count), 400, 1e-9)) expect(x).toBeCloseTo(1, 7)
})
