import { indices, mean } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { featureSteps, type FeatureTable } from '../features/feature-table'
import { batchSize, Network, softmax, weightSteps } from '../network'
import type { Ensemble, Region } from '../segmenter'

/** Voxels to learn from, all of one view of one exam. */
export interface Examples {
  /** The features' names. */
  readonly inputs: readonly string[]
  /** A voxel's features lie together. */
  readonly rows: Int16Array
  readonly classes: Uint8Array
  readonly weights: Float32Array
  /** How much each region counts in this view. */
  readonly regionWeights: readonly number[]
}

export function rowsOf(
  { columns, points }: FeatureTable,
  chosen = indices(points.length),
): Pick<Examples, 'inputs' | 'rows'> {
  const inputs = [...columns.keys()]
  const rows = new Int16Array(inputs.length * chosen.length)
  ;[...columns.values()].forEach((column, input) => {
    for (let n = 0; n < chosen.length; n++) rows[n * inputs.length + input] = column[chosen[n]]
  })
  return { inputs, rows }
}

/** A trained ensemble to start from, and which of its classes correspond to each new class. */
export interface Start {
  readonly ensemble: Ensemble
  readonly classCount: number
  readonly classes: readonly (readonly number[])[]
  /** How much of the change that training makes is kept, from 0 to 1. */
  readonly share: number
}

export interface Fitting {
  readonly regions: readonly Region[]
  readonly steps: number
  /** The noise added to the inputs, in standard deviations of each feature. */
  readonly inputNoise: number
  readonly random: Random
  readonly start: Start | null
}

/**
 * Features that the starting ensemble already uses keep their scaling, so that its weights stay
 * valid.
 */
function scaling(views: readonly Examples[], start: Start | null): Omit<Ensemble, 'networks'> {
  const [{ inputs }] = views
  const [sums, squares] = [inputs, inputs].map(({ length }) => new Float64Array(length))
  let count = 0
  for (const { rows } of views) {
    for (let first = 0; first < rows.length; first += 5 * inputs.length, count++) {
      for (let n = 0; n < inputs.length; n++) {
        sums[n] += rows[first + n] / featureSteps
        squares[n] += (rows[first + n] / featureSteps) ** 2
      }
    }
  }
  const rounded = (value: number): number => Number(value.toPrecision(5))
  const pairs = inputs.map((name, n) => {
    const known = start?.ensemble.inputs.indexOf(name) ?? -1
    if (start && known >= 0) return [start.ensemble.means[known], start.ensemble.scales[known]]
    const centre = sums[n] / count
    return [centre, 1 / Math.sqrt(squares[n] / count - centre ** 2 + 0.005)].map(rounded)
  })
  return { inputs, means: pairs.map(([centre]) => centre), scales: pairs.map(([, scale]) => scale) }
}

function randomWeights({ sizes, offsets, weightCount }: Network, random: Random): Float32Array {
  const weights = new Float32Array(weightCount)
  for (let layer = 0; layer < sizes.length - 1; layer++) {
    for (let at = offsets[layer]; at < offsets[layer + 1]; at++) {
      weights[at] = random.normal() / Math.sqrt(sizes[layer])
    }
  }
  return weights
}

/** The start's weights, matched by the names of features. A new feature begins with no effect. */
function inheritedWeights(
  { sizes, offsets, weightCount }: Network,
  inputs: readonly string[],
  { ensemble, classCount, classes }: Start,
  member: number,
): Float32Array {
  const old = new Network(ensemble, classCount, 0)
  const stored = ensemble.networks[member % ensemble.networks.length]
  const weights = new Float32Array(weightCount)
  for (let unit = 0; unit < sizes[1]; unit++) {
    weights[unit * sizes[0]] = stored[unit * old.sizes[0]]
    inputs.forEach((name, n) => {
      const known = ensemble.inputs.indexOf(name)
      if (known >= 0) weights[unit * sizes[0] + n + 1] = stored[unit * old.sizes[0] + known + 1]
    })
  }
  const last = sizes.length - 2
  weights.set(stored.subarray(old.offsets[1], old.offsets[last]), offsets[1])
  classes.forEach((known, n) => {
    for (let unit = 0; unit < sizes[last]; unit++) {
      const own = known.map((index) => stored[old.offsets[last] + index * sizes[last] + unit])
      weights[offsets[last] + n * sizes[last] + unit] = mean(own)
    }
  })
  return weights.map((weight) => weight / weightSteps)
}

/**
 * Writes one voxel's gradient of the loss with respect to each logit. The loss is the sum, over the
 * regions, of the binary cross-entropy of being in the region.
 */
function writeErrors(
  errors: Float32Array,
  probabilities: Float32Array,
  voxel: number,
  regions: readonly Region[],
  { classes, weights, regionWeights }: Examples,
  row: number,
): void {
  for (let r = 0; r < regions.length; r++) {
    const { holds } = regions[r]
    const side = holds[classes[row]]
    let right = 0
    for (let n = 0; n < holds.length; n++) {
      if (holds[n] === side) right += probabilities[n * batchSize + voxel]
    }
    const weight = weights[row] * regionWeights[r]
    for (let n = 0; n < holds.length; n++) {
      const at = n * batchSize + voxel
      errors[at] += weight * probabilities[at] * (holds[n] === side ? 1 - 1 / right : 1)
    }
  }
}

const weightDecay = 0.5

/** Stochastic gradient descent, at a rate that rises quickly and then falls to 0. */
function descend(
  network: Network,
  initial: Float32Array,
  views: readonly Examples[],
  { regions, steps, inputNoise, start }: Fitting,
  random: Random,
): Int16Array {
  const { space, sizes, offsets, values, features, weightCount, classCount } = network
  const { layer, gradient, gate, add, adam } = space.kernel
  const weights = network.array(initial)
  const [slopes, firsts, seconds, anchors] = [0, 1, 2, 3].map(() =>
    space.floats(weightCount).fill(0),
  )
  if (start) anchors.set(initial)
  const errors = sizes.map((units) => space.floats(units * batchSize))
  const inputCount = views[0].inputs.length
  const [drawnViews, drawnRows] = [new Int32Array(batchSize), new Int32Array(batchSize)]
  const top = sizes.length - 1
  const noise = network.array(
    Float32Array.from({ length: weightCount }, () => inputNoise * random.normal()),
  )
  for (let step = 0; step < steps; step++) {
    for (let voxel = 0; voxel < batchSize; voxel++) {
      const { rows, classes } = views[(drawnViews[voxel] = random.integer(views.length))]
      const first = inputCount * (drawnRows[voxel] = random.integer(classes.length))
      for (let n = 0; n < inputCount; n++) features[n * batchSize + voxel] = rows[first + n]
    }
    network.standardise()
    // Noise on the inputs stops the network from recognising a patient by a feature's exact value.
    for (let n = 1; n <= inputCount; n++) {
      const [row, from] = [
        values[0].byteOffset + 4 * n * batchSize,
        random.integer(noise.length - batchSize),
      ]
      add(row, noise.byteOffset + 4 * from, batchSize)
    }
    const probabilities = network.forward(weights)
    softmax(probabilities, classCount)
    errors[top].fill(0)
    for (let voxel = 0; voxel < batchSize; voxel++) {
      const view = views[drawnViews[voxel]]
      writeErrors(errors[top], probabilities, voxel, regions, view, drawnRows[voxel])
    }
    for (let n = top - 1; n >= 0; n--) {
      const [above, below, own] = [errors[n + 1], errors[n], values[n]].map((a) => a.byteOffset)
      gradient(slopes.byteOffset + 4 * offsets[n], above, own, sizes[n + 1], sizes[n])
      if (n === 0) break
      layer(below, weights.byteOffset + 4 * offsets[n], above, sizes[n], sizes[n + 1], 1, sizes[n])
      gate(below, own, errors[n].length)
      errors[n].fill(0, 0, batchSize)
    }
    const rate = (start ? 0.002 : 0.004) * Math.min((step + 1) / 100, 1 - step / steps)
    const arrays = [weights, slopes, firsts, seconds, anchors].map((array) => array.byteOffset)
    adam(...arrays, weightCount, rate, weightDecay)
  }
  if (start)
    weights.set(weights.map((weight, n) => initial[n] + start.share * (weight - initial[n])))
  return Int16Array.from(weights, (weight) =>
    Math.max(-32_767, Math.min(32_767, Math.round(weight * weightSteps))),
  )
}

/** A network for each set of views. Every view counts alike, however many voxels it gave. */
export function fitEnsemble(sets: readonly (readonly Examples[])[], fitting: Fitting): Ensemble {
  const { regions, start } = fitting
  const scaled = scaling([...new Set(sets.flat())], start)
  const networks = sets.map((views, member) => {
    const random = fitting.random.fork(member)
    const network = new Network(scaled, regions[0].holds.length, 6)
    const initial = start
      ? inheritedWeights(network, scaled.inputs, start, member)
      : randomWeights(network, random)
    return descend(network, initial, views, fitting, random)
  })
  return { ...scaled, networks }
}
