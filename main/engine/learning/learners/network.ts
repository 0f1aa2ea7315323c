import * as z from 'zod'
import { learner } from '../entries'
import { minimise } from '../minimise'
import { range } from '../vectors'
import { trainInRowSpan } from './network-in-span'
import { checkedSize, Layer, networkLoss } from './network-loss'

const tolerance = 1e-4

function stored(layer: Layer, point: Float64Array): { intercepts: number[]; weights: number[][] } {
  const units = range(layer.units).map((unit) => layer.placesOf(unit).map((at) => point[at]))
  return {
    intercepts: units.map((unit) => unit[layer.inputs]),
    weights: units.map((unit) => unit.slice(0, -1)),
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
      .describe(
        'The L2 penalty. The loss gains this value times half the sum of the squared weights.',
      ),
    iterations: z
      .int()
      .min(1)
      .max(100_000)
      .default(200)
      .describe('The maximum number of training steps.'),
  }),
  fit(training, { units, decay, iterations }, { random }) {
    const [inputs, classes] = [training.columns.length, training.outcome.classes.length]
    const hidden = new Layer(inputs, units, 0)
    const output = new Layer(units, classes, hidden.end)
    checkedSize(training.rowCount, hidden, output)
    const start = new Float64Array(output.end)
    for (const layer of [hidden, output]) {
      // Glorot's initial range keeps the units out of saturation.
      const limit = Math.sqrt(6 / (layer.inputs + layer.units))
      for (let unit = 0; unit < layer.units; unit++)
        for (const at of layer.placesOf(unit)) start[at] = (2 * random.uniform() - 1) * limit
    }
    // Finding the span costs about as much as (rows / units) steps, so it must be a small part of them.
    const best =
      training.rowCount <= Math.min(inputs, (units * iterations) / 8)
        ? trainInRowSpan(training, hidden, start, { decay, iterations, tolerance })
        : minimise(networkLoss(training, hidden, output, decay), start, iterations, tolerance)
    return {
      kind: 'network',
      link: 'softmax',
      hidden: stored(hidden, best),
      output: stored(output, best),
    }
  },
})
