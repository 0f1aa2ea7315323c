import { InputError } from '../input-error'
import { featureSteps, type FeatureTable } from './features/feature-table'
import { Workspace } from './kernel'
import type { Ensemble } from './segmenter'

/** The kernel takes this many voxels at a time. */
export const batchSize = 128

/** Weights are stored as int16, in steps of 1/2048. */
export const weightSteps = 2048

const hiddenUnits = [64, 32]

/** Standardised features are clipped at this many standard deviations. */
const featureLimit = 5

/**
 * The number of units in each layer, rounded up to a multiple of four for SIMD. Unit 0 of every
 * layer but the last is always 1, so that its weights are the next layer's biases.
 */
export function layerSizes(inputCount: number, classCount: number): number[] {
  return [inputCount + 1, ...hiddenUnits, classCount].map((units) => 4 * Math.ceil(units / 4))
}

/**
 * The offset of each layer's weights, followed by their total count. Each unit's weights are
 * contiguous.
 */
export function weightOffsets(sizes: readonly number[]): number[] {
  const offsets = [0]
  for (let n = 1; n < sizes.length; n++) offsets.push(offsets[n - 1] + sizes[n - 1] * sizes[n])
  return offsets
}

/** A multilayer perceptron with rectified units, and the values of one batch in it. */
export class Network {
  readonly space: Workspace
  readonly sizes: readonly number[]
  readonly offsets: readonly number[]
  /** The batch's features: `batchSize` values for each input. */
  readonly features: Int16Array
  /** For each layer, `batchSize` values for each unit. */
  readonly values: readonly Float32Array[]
  private readonly means: Float32Array
  private readonly scales: Float32Array

  constructor(
    { means, scales }: Pick<Ensemble, 'means' | 'scales'>,
    readonly classCount: number,
    weightArrays: number,
  ) {
    this.sizes = layerSizes(means.length, classCount)
    this.offsets = weightOffsets(this.sizes)
    const unitCount = this.sizes.reduce((sum, units) => sum + units)
    this.space = new Workspace(4 * (weightArrays * this.weightCount + 3 * unitCount * batchSize))
    this.features = this.space.shorts(means.length * batchSize)
    this.values = this.sizes.map((units) => this.space.floats(units * batchSize))
    this.values[0].fill(1, 0, batchSize)
    this.means = this.array(means.map((mean) => mean * featureSteps))
    this.scales = this.array(scales.map((scale) => scale / featureSteps))
  }

  get weightCount(): number {
    return this.offsets[this.offsets.length - 1]
  }

  /** Copies an array into the kernel's memory. */
  array(values: ArrayLike<number>): Float32Array {
    const array = this.space.floats(values.length)
    array.set(values)
    return array
  }

  /** Turns `features` into the first layer's values. */
  standardise(): void {
    const { features, means, scales } = this
    const inputs = this.values[0].byteOffset + 4 * batchSize
    const addresses = [inputs, features.byteOffset, means.byteOffset, scales.byteOffset]
    this.space.kernel.standardise(...addresses, means.length, featureLimit)
  }

  /** A row of logits for each class. */
  forward(weights: Float32Array): Float32Array {
    const { sizes, values } = this
    const { layer, ramp } = this.space.kernel
    for (let n = 1; n < sizes.length; n++) {
      const [from, to] = [values[n - 1].byteOffset, values[n].byteOffset]
      const own = weights.byteOffset + 4 * this.offsets[n - 1]
      layer(to, own, from, sizes[n], sizes[n - 1], sizes[n - 1], 1)
      if (n === sizes.length - 1) break
      ramp(to, to, values[n].length, 1, 0)
      values[n].fill(1, 0, batchSize)
    }
    return values[sizes.length - 1]
  }
}

/** Turns rows of logits into probabilities, in place. */
export function softmax(rows: Float32Array, classCount: number): void {
  const end = classCount * batchSize
  for (let voxel = 0; voxel < batchSize; voxel++) {
    let largest = rows[voxel]
    for (let at = voxel; at < end; at += batchSize) if (rows[at] > largest) largest = rows[at]
    let sum = 0
    for (let at = voxel; at < end; at += batchSize) {
      sum += rows[at] = Math.exp(Math.max(rows[at] - largest, -20))
    }
    for (let at = voxel; at < end; at += batchSize) rows[at] /= sum
  }
}

/** For each class, its probability at each voxel of a feature table. */
export function predict(
  ensemble: Ensemble,
  table: FeatureTable,
  classCount: number,
): Float32Array[] {
  const columns = ensemble.inputs.map((name) => {
    const column = table.columns.get(name)
    if (column) return column
    throw new InputError(
      `The segmenter uses a feature that this release does not have ("${name}"). Update Gyrus, or train it again.`,
    )
  })
  const network = new Network(ensemble, classCount, ensemble.networks.length)
  const members = ensemble.networks.map((stored) =>
    network.array(Float32Array.from(stored, (weight) => weight / weightSteps)),
  )
  const count = table.points.length
  const result = Array.from({ length: classCount }, () => new Float32Array(count))
  const mean = new Float32Array(classCount * batchSize)
  for (let first = 0; first < count; first += batchSize) {
    const taken = Math.min(batchSize, count - first)
    columns.forEach((column, n) => {
      network.features.set(column.subarray(first, first + taken), n * batchSize)
    })
    network.standardise()
    mean.fill(0)
    for (const weights of members) {
      const logits = network.forward(weights)
      for (let at = 0; at < mean.length; at++) mean[at] += logits[at] / members.length
    }
    softmax(mean, classCount)
    result.forEach((own, n) => own.set(mean.subarray(n * batchSize, n * batchSize + taken), first))
  }
  return result
}
