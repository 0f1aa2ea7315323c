import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { addProducts } from '../../statistics/products'
import { learner } from '../entries'
import { minimise } from '../minimise'
import { valuesOf } from '../training'
import { addScaled, dot, range, softmax, transpose, vectors } from '../vectors'

/** Views of a layer in the parameter vector: for each unit its weights, then its intercept. */
function layer(point: Float64Array, start: number, units: number, inputs: number): Float64Array[] {
  const width = inputs + 1
  return range(units).map((unit) =>
    point.subarray(start + unit * width, start + (unit + 1) * width),
  )
}

function stored(units: readonly Float64Array[]): { intercepts: number[]; weights: number[][] } {
  return {
    intercepts: units.map((unit) => unit[unit.length - 1]),
    weights: units.map((unit) => Array.from(unit.subarray(0, -1))),
  }
}

export const network = learner({
  id: 'network',
  doc: 'A neural network with one hidden layer of tanh units and weight decay, trained by L-BFGS.',
  outcomes: ['classes'],
  params: z.strictObject({
    units: z.int().min(1).max(1000).default(8).describe('The size of the hidden layer.'),
    decay: z
      .number()
      .min(0)
      .default(1)
      .describe('Half this times the squared weights is added to the summed log loss.'),
    iterations: z.int().min(1).max(100_000).default(200).describe('The most training steps.'),
  }),
  fit(training, { units, decay, iterations }, { random }) {
    const { outcome, weights, rowCount } = training
    const [inputs, classes] = [training.columns.length, outcome.classes.length]
    const ones = new Float64Array(rowCount).fill(1)
    const columns = [...valuesOf(training), ones]
    const rows = transpose(columns, rowCount)
    const hiddenSize = units * (inputs + 1)
    const layers = (point: Float64Array): Float64Array[][] => [
      layer(point, 0, units, inputs),
      layer(point, hiddenSize, classes, units),
    ]
    const total = sum(weights)
    /** By unit or class, then by row. */
    const [activity, blame, errors] = [units, units, classes].map((count) =>
      vectors(count, rowCount),
    )
    const p = new Float64Array(classes)

    function objective(point: Float64Array, gradient: Float64Array): number {
      const [hidden, output] = layers(point)
      const [hiddenSlopes, outputSlopes] = layers(gradient)
      addScaled(gradient.fill(0), decay / total, point)
      for (const unit of [...hiddenSlopes, ...outputSlopes]) unit[unit.length - 1] = 0
      let loss = dot(gradient, point) / 2
      for (const own of [...activity, ...blame, ...errors]) own.fill(0)
      addProducts(activity, hidden, columns)
      for (const own of activity)
        for (let row = 0; row < rowCount; row++) own[row] = Math.tanh(own[row])
      const signals = [...activity, ones]
      addProducts(errors, output, signals)
      for (let row = 0; row < rowCount; row++) {
        const label = outcome.labels[row]
        const share = weights[row] / total
        for (let k = 0; k < classes; k++) p[k] = errors[k][row]
        loss -= share * (p[label] - softmax(p))
        p[label] -= 1
        for (let k = 0; k < classes; k++) errors[k][row] = share * p[k]
      }
      errors.forEach((error, k) =>
        signals.forEach((signal, u) => (outputSlopes[k][u] += dot(error, signal))),
      )
      addProducts(blame, transpose(output, units), errors)
      blame.forEach((own, u) => {
        const signal = activity[u]
        for (let row = 0; row < rowCount; row++) own[row] *= 1 - signal[row] * signal[row]
      })
      addProducts(hiddenSlopes, blame, rows)
      return loss
    }

    // Glorot's initial range keeps the units out of saturation.
    const start = new Float64Array(hiddenSize + classes * (units + 1)).map(
      (_, i) =>
        (2 * random.uniform() - 1) * Math.sqrt(6 / (units + (i < hiddenSize ? inputs : classes))),
    )
    const [hidden, output] = layers(minimise(objective, start, iterations, 1e-4))
    return { kind: 'network', link: 'softmax', hidden: stored(hidden), output: stored(output) }
  },
})
