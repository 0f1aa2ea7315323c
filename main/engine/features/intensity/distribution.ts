import { base64 } from '../../../../wasm/kernels/built/intensities'
import { InputError } from '../../input-error'
import { instantiate, unsigned, withRoomToGrow } from '../../kernel'
import { order } from '../../statistics/descriptive'

/** The kernel needs 18 bytes per value, and has 32-bit addresses. */
const maxValues = 1 << 27
/** Fewer values than this are simply sorted. */
const minBucketed = 256

/** What wasm/kernels/intensities.ts exports. */
interface Kernel extends Record<
  'bucketCount' | 'results' | 'sizes' | 'edges' | 'tallies' | 'values',
  WebAssembly.Global
> {
  findRange(count: number): void
  findMoments(count: number, mean: number): void
  findDeviation(count: number, low: number, high: number, centre: number): void
  fillBuckets(count: number, least: number, perUnit: number): void
  gatherBucket(count: number, bucket: number): number
  findLevels(count: number, levelCount: number, low: number, perUnit: number): number
}

/** The kernel, holding one list of values at a time. */
interface Loaded {
  readonly kernel: Kernel
  readonly results: Float64Array
  readonly sizes: Int32Array
  readonly values: Float64Array<ArrayBuffer>
  held?: Float64Array
  bucketed: boolean
}

let current: Loaded | undefined

function load(values: Float64Array): Loaded {
  if (!current || values.length > current.values.length) {
    if (values.length > maxValues) {
      throw new InputError(
        `The region has ${values.length} voxels, and the limit is ${maxValues}. Resample to a coarser spacing.`,
      )
    }
    const capacity = Math.max(withRoomToGrow(values.length), 1 << 14)
    const [kernel, buffer] = instantiate<Kernel>(base64, 18 * capacity + (1 << 20))
    current = {
      kernel,
      results: new Float64Array(buffer, unsigned(kernel.results), 4),
      sizes: new Int32Array(buffer, unsigned(kernel.sizes), unsigned(kernel.bucketCount)),
      values: new Float64Array(buffer, unsigned(kernel.values), capacity),
      bucketed: false,
    }
  }
  if (current.held !== values) {
    current.values.set(values)
    current.held = values
    current.bucketed = false
  }
  return current
}

function areEqual(values: Float64Array): boolean {
  for (let n = 1; n < values.length; n++) if (values[n] !== values[0]) return false
  return true
}

interface Moments {
  readonly meanDeviation: number
  readonly variance: number
  readonly third: number
  readonly fourth: number
}

/** One or more values with their summaries, each computed when first asked for. */
export class Distribution {
  readonly min: number
  readonly max: number
  readonly mean: number
  /** False if any value is NaN or infinite. The other fields are then invalid. */
  readonly finite: boolean
  private centralMoments?: Moments
  /** The sorted parts of the values. `first` is the rank of a part's first value. */
  private readonly sorted: { first: number; values: Float64Array; places: Int32Array | null }[] = []

  constructor(readonly values: Float64Array) {
    const { kernel, results } = load(values)
    kernel.findRange(values.length)
    this.min = results[0]
    this.max = results[1]
    this.mean = this.min === this.max ? this.min : results[2] / values.length
    this.finite = Number.isFinite(results[2]) || values.every(Number.isFinite)
  }

  get moments(): Moments {
    if (this.centralMoments) return this.centralMoments
    const { kernel, results } = load(this.values)
    kernel.findMoments(this.values.length, this.mean)
    return (this.centralMoments = {
      meanDeviation: results[0],
      variance: results[1],
      third: results[2],
      fourth: results[3],
    })
  }

  percentile(percent: number): number {
    return this.quantile(percent / 100)
  }

  /** Interpolates between the two nearest ranks, as NumPy does. */
  quantile(share: number): number {
    const rank = (this.values.length - 1) * share
    const below = Math.floor(rank)
    const low = this.valueAt(below)
    return low + (rank - below) * (this.valueAt(Math.ceil(rank)) - low)
  }

  /** The mean distance from a centre (by default their mean) of the values within limits. */
  deviationWithin(low: number, high: number, centre?: number): number {
    const { kernel, results } = load(this.values)
    kernel.findDeviation(this.values.length, low, high, centre ?? low)
    if (centre === undefined) kernel.findDeviation(this.values.length, low, high, low + results[0])
    return results[1]
  }

  /**
   * Each value's grey level, and the count at each level. The `levels` array is overwritten when
   * any distribution is next used. Level k + 1 starts at `edge(k)`; the first and last levels are
   * open-ended.
   */
  levels(
    count: number,
    edge: (k: number) => number,
  ): { levels: Uint16Array; tallies: Uint32Array } {
    const {
      kernel,
      values: { buffer },
    } = load(this.values)
    const edges = new Float64Array(buffer, unsigned(kernel.edges), count + 1)
    for (let k = 1; k < count; k++) edges[k] = edge(k)
    edges[0] = -Infinity
    edges[count] = Infinity
    const { length } = this.values
    const address = kernel.findLevels(length, count, edge(0), count / (edge(count) - edge(0)))
    return {
      levels: new Uint16Array(buffer, address >>> 0, length),
      tallies: new Uint32Array(buffer, unsigned(kernel.tallies), count + 1).slice(),
    }
  }

  private valueAt(rank: number): number {
    for (const { first, values, places } of this.sorted) {
      if (rank >= first && rank < first + values.length) return values[places?.[rank - first] ?? 0]
    }
    const { first, values } = this.stretchAround(rank)
    // In a map of counts, a bucket holds many values that are all the same.
    const places = areEqual(values) ? null : order(values)
    this.sorted.push({ first, values, places })
    return values[places?.[rank - first] ?? 0]
  }

  /** The values fall into buckets of equal width, and only the bucket that holds a rank is sorted. */
  private stretchAround(rank: number): { first: number; values: Float64Array } {
    const count = this.values.length
    if (count < minBucketed) return { first: 0, values: this.values }
    const loaded = load(this.values)
    const { kernel, sizes, values } = loaded
    const perUnit = (sizes.length - 1) / (this.max - this.min)
    if (!(perUnit > 0 && perUnit < Infinity)) return { first: 0, values: this.values }
    if (!loaded.bucketed) kernel.fillBuckets(count, this.min, perUnit)
    loaded.bucketed = true
    let bucket = 0
    let first = 0
    while (first + sizes[bucket] <= rank) first += sizes[bucket++]
    const address = kernel.gatherBucket(count, bucket) >>> 0
    return { first, values: new Float64Array(values.buffer, address, sizes[bucket]).slice() }
  }
}
