const bucketCount = 2048
const fewestBucketed = 512

interface Moments {
  readonly variance: number
  readonly third: number
  readonly fourth: number
  readonly meanDeviation: number
}

/** Values with their summaries, each computed when first asked for. */
export class Distribution {
  readonly min: number
  readonly max: number
  readonly mean: number
  /** False where a value is NaN or infinite; nothing else then means anything. */
  readonly finite: boolean
  private centralMoments?: Moments
  private buckets?: Buckets

  constructor(readonly values: Float64Array) {
    let min = Infinity
    let max = -Infinity
    let sum = 0
    for (let n = 0; n < values.length; n++) {
      const value = values[n]
      if (value < min) min = value
      if (value > max) max = value
      sum += value
    }
    this.min = min
    this.max = max
    this.mean = min === max ? min : sum / values.length
    this.finite = Number.isFinite(sum) || values.every(Number.isFinite)
  }

  get moments(): Moments {
    return (this.centralMoments ??= momentsOf(this.values, this.mean))
  }

  /** Interpolates between the two nearest ranks, as NumPy does. */
  percentile(percent: number): number {
    const rank = (this.values.length - 1) * (percent / 100)
    const below = Math.floor(rank)
    this.buckets ??= new Buckets(this.values, this.min, this.max)
    const low = this.buckets.valueAt(below)
    return rank === below ? low : low + (rank - below) * (this.buckets.valueAt(below + 1) - low)
  }

  /** The mean distance from a centre (by default their mean) of the values within limits. */
  deviationWithin(low: number, high: number, centre?: number): number {
    const { values } = this
    let count = 0
    let sum = 0
    for (let n = 0; n < values.length; n++) {
      const within = Number(values[n] >= low) & Number(values[n] <= high)
      count += within
      sum += within * values[n]
    }
    const from = centre ?? sum / count
    let deviation = 0
    for (let n = 0; n < values.length; n++) {
      deviation +=
        (Number(values[n] >= low) & Number(values[n] <= high)) * Math.abs(values[n] - from)
    }
    return deviation / count
  }
}

function momentsOf(values: Float64Array, mean: number): Moments {
  let absolute = 0
  let second = 0
  let third = 0
  let fourth = 0
  for (let n = 0; n < values.length; n++) {
    const deviation = values[n] - mean
    const square = deviation * deviation
    absolute += Math.abs(deviation)
    second += square
    third += square * deviation
    fourth += square * square
  }
  const count = values.length
  return {
    variance: second / count,
    third: third / count,
    fourth: fourth / count,
    meanDeviation: absolute / count,
  }
}

/** Values chained by bucket of equal width. A rank is found by sorting its bucket alone. */
class Buckets {
  private readonly sizes: Int32Array
  private readonly heads: Int32Array
  private readonly links: Int32Array
  private readonly sorted = new Map<number, Float64Array>()

  constructor(
    private readonly values: Float64Array,
    min: number,
    max: number,
  ) {
    const count = values.length < fewestBucketed ? 1 : bucketCount
    const scale = (count - 1) / (max - min)
    const perUnit = Number.isFinite(scale) ? scale : 0
    const sizes = (this.sizes = new Int32Array(count))
    const heads = (this.heads = new Int32Array(count))
    const links = (this.links = new Int32Array(values.length))
    for (let n = 0; n < values.length; n++) {
      const bucket = ((values[n] - min) * perUnit) | 0
      sizes[bucket]++
      links[n] = heads[bucket]
      heads[bucket] = n
    }
  }

  valueAt(rank: number): number {
    let bucket = 0
    let rest = rank
    while (rest >= this.sizes[bucket]) rest -= this.sizes[bucket++]
    let members = this.sorted.get(bucket)
    if (!members) {
      members = new Float64Array(this.sizes[bucket])
      for (let n = 0, at = this.heads[bucket]; n < members.length; n++, at = this.links[at]) {
        members[n] = this.values[at]
      }
      this.sorted.set(bucket, members.sort())
    }
    return members[rest]
  }
}
