import type { ClassOutcome } from '../dataset'
import { takeNumbers } from '../dataset'
import { exceeds, minimise } from '../minimise'
import { addProducts } from '../../statistics/products'
import { rowSpan } from '../row-span'
import { sum } from '../../statistics/descriptive'
import { type Training, valuesOf } from '../training'
import { addScaled, dot, range, transpose, vectors } from '../vectors'
import { Layer, networkLoss } from './network-loss'

export interface NetworkSettings {
  readonly decay: number
  readonly iterations: number
  readonly tolerance: number
}

/** A layer's weights, by input. */
function weightRows({ inputs, width }: Layer, point: Float64Array): Float64Array[] {
  return range(inputs).map((input) => point.subarray(input * width, (input + 1) * width))
}

/**
 * Trains a network on fewer rows than columns. It takes the same steps as L-BFGS on all the weights does,
 * in fewer dimensions. The data only ever move the hidden weights within the span of the rows. Outside it
 * there is only the decay, which shrinks the starting weights by a common factor. So one number, the
 * length of that remainder, stands for all of them.
 */
export function trainInRowSpan(
  training: Training<ClassOutcome>,
  hidden: Layer,
  start: Float64Array,
  { decay, iterations, tolerance }: NetworkSettings,
): Float64Array {
  const { rowCount, outcome, weights } = training
  const { axes, coordinates, order } = rowSpan(valuesOf(training), rowCount)
  const axesByInput = transpose(axes, hidden.inputs)
  const rotated = new Layer(axes.length, hidden.units, 0)
  const output = new Layer(hidden.units, outcome.classes.length, rotated.end)
  /** The length of the remainder is the last parameter. */
  const last = output.end

  const point = new Float64Array(last + 1)
  point.set(start.subarray(hidden.intercepts), rotated.intercepts)
  addProducts(weightRows(rotated, point), axes, weightRows(hidden, start))
  const within = new Float64Array(hidden.intercepts)
  addProducts(weightRows(hidden, within), axesByInput, weightRows(rotated, point))
  const remainder = start.slice(0, hidden.intercepts)
  addScaled(remainder, -1, within)
  point[last] = Math.sqrt(dot(remainder, remainder))
  const perLength = point[last] && 1 / point[last]

  const sorted = vectors(axes.length, rowCount)
  const loss = networkLoss(
    {
      rowCount,
      columns: coordinates.map((values, k) => ({ values: takeNumbers(values, order, sorted[k]) })),
      outcome: { labels: Int32Array.from(order, (row) => outcome.labels[row]) },
      weights: takeNumbers(weights, order),
      isTriangular: true,
    },
    rotated,
    output,
    decay,
  )
  const penalty = decay / sum(weights)
  function objective(at: Float64Array, gradient: Float64Array): number {
    gradient[last] = penalty * at[last]
    return loss(at, gradient) + (penalty * at[last] ** 2) / 2
  }

  // The tolerance is for the slopes of the original weights. One that was too steep last time most likely still is.
  let steep = 0
  function isSteep(gradient: Float64Array): boolean {
    const { width } = hidden
    for (let tried = 0; tried < hidden.inputs * width; tried++) {
      const shares = axesByInput[Math.floor(steep / width)]
      let slope = gradient[last] * perLength * remainder[steep]
      for (let k = 0, at = steep % width; k < shares.length; k++, at += width)
        slope += shares[k] * gradient[at]
      if (Math.abs(slope) > tolerance) return true
      steep = (steep + 1) % (hidden.inputs * width)
    }
    return false
  }
  const best = minimise(
    objective,
    point,
    iterations,
    (gradient) => exceeds(gradient, tolerance, rotated.intercepts, last) || isSteep(gradient),
  )

  const trained = new Float64Array(start.length)
  trained.set(best.subarray(rotated.intercepts, last), hidden.intercepts)
  addScaled(trained.subarray(0, hidden.intercepts), best[last] * perLength, remainder)
  addProducts(weightRows(hidden, trained), axesByInput, weightRows(rotated, best))
  return trained
}
