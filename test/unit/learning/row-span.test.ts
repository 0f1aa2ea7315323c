import { expect, test } from 'vitest'
import { logLoss, residualsOf } from '../../../main/engine/learning/elastic-net/losses'
import { fitElasticNet } from '../../../main/engine/learning/elastic-net/path'
import { trainInRowSpan } from '../../../main/engine/learning/learners/network-in-span'
import { Layer, networkLoss } from '../../../main/engine/learning/learners/network-loss'
import { minimise } from '../../../main/engine/learning/minimise'
import { linearScores } from '../../../main/engine/learning/models/linear'
import { rowSpan } from '../../../main/engine/learning/row-span'
import { valuesOf } from '../../../main/engine/learning/training'
import { dot, moments, range } from '../../../main/engine/learning/vectors'
import { sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { classes, column, datasetOf, fit } from '../../support/learning'

/** Correlated columns. The last row repeats the first, so the rows are not independent. */
function trainingOf(rowCount, columnCount, classCount = 3) {
  const random = new Random(`${rowCount} ${columnCount}`)
  const labels = range(rowCount).map((row) => row % classCount)
  const columns = range(columnCount).map((j) => {
    const values = labels.map((label) => label * (j % 3) + random.normal())
    return column(`f${j}`, values.with(-1, values[0]))
  })
  const weights = new Float64Array(rowCount).map(() => 0.5 + random.uniform())
  return { ...datasetOf(columns, classes(labels, classCount)), weights }
}

test.each([
  [9, 30, 8],
  [21, 5, 5],
])('%i rows of %i columns are rebuilt from %i orthonormal axes', (rowCount, columnCount, rank) => {
  const columns = valuesOf(trainingOf(rowCount, columnCount))
  const { axes, coordinates, order } = rowSpan(columns, rowCount)
  expect(axes).toHaveLength(rank)
  for (const a of axes) for (const b of axes) expect(dot(a, b)).toBeCloseTo(Number(a === b), 13)
  expect(order.toSorted((a, b) => a - b)).toEqual(range(rowCount))
  order.forEach((row, place) => {
    for (const later of coordinates.slice(place + 1)) expect(later[row]).toBe(0)
    columns.forEach((values, j) =>
      expect(sum(axes.map((axis, k) => axis[j] * coordinates[k][row]))).toBeCloseTo(
        values[row],
        12,
      ),
    )
  })
})

test('a table of zeros has no axes', () => {
  expect(rowSpan([new Float64Array(3)], 3)).toEqual({ axes: [], coordinates: [], order: [0, 1, 2] })
})

test.each([
  [1, 12, 1e-4],
  [0, 6, 1e-4],
  // These stop at the tolerance.
  [1, 200, 0.02],
  [3, 200, 0.01],
])(
  'in the span of the rows, a network takes the same steps: decay %d, %i steps, tolerance %d',
  (decay, iterations, tolerance) => {
    const training = trainingOf(14, 37)
    const hidden = new Layer(37, 5, 0)
    const output = new Layer(5, 3, hidden.end)
    const random = new Random(1)
    const start = new Float64Array(output.end)
    for (const layer of [hidden, output])
      for (const at of range(layer.units).flatMap((unit) => layer.placesOf(unit)))
        start[at] = random.uniform() - 0.5
    const plain = minimise(
      networkLoss(training, hidden, output, decay),
      start,
      iterations,
      tolerance,
    )
    const quick = trainInRowSpan(training, hidden, start, { decay, iterations, tolerance })
    plain.forEach((weight, at) => expect(quick[at]).toBeCloseTo(weight, 9))
  },
)

test.each([
  [15, 60, 3],
  [40, 6, 2],
])(
  'a ridge fit of %i rows and %i columns has no slope left',
  (rowCount, columnCount, classCount) => {
    const training = trainingOf(rowCount, columnCount, classCount)
    const loss = logLoss(training.outcome)
    const fitted = fitElasticNet(training, loss, { l1Ratio: 0, penalty: 0.05 }, {})
    const columns = valuesOf(training)
    const scores = linearScores(fitted, columns, rowCount)
    residualsOf(loss, scores, training.weights).residuals.forEach((residual, k) => {
      expect(sum(residual)).toBeCloseTo(0, 6)
      columns.forEach((values, j) => {
        const pull = 0.05 * fitted.weights[k][j] * moments(values).sd ** 2
        expect(dot(values, residual) / sum(training.weights)).toBeCloseTo(pull, 7)
      })
    })
  },
)

test('scaling after a selector that ignores scale gives the same pipeline as scaling before it', () => {
  const data = trainingOf(45, 20)
  const learner = { use: 'knn' }
  const late = fit(data, { selectors: [{ use: 'entropy-mdl' }], learner })
  const kept = data.columns.filter(({ name }) => late.inputs.some((input) => input.name === name))
  const early = fit({ ...data, columns: kept }, { learner })
  expect(kept.length).toBeLessThan(20)
  expect({ ...late, selection: [] }).toEqual(early)
})
