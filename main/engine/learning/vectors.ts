import { argMax, type Numbers, order } from '../statistics/descriptive'

/** 0, 1, … count − 1, as a plain array, which can be mapped to anything and stored. */
export function range(count: number): number[] {
  const list = new Array<number>(count)
  for (let i = 0; i < count; i++) list[i] = i
  return list
}

/** Like `Array.from`, but several times faster. */
export function listOf(values: Float64Array): number[] {
  const list = new Array<number>(values.length)
  for (let i = 0; i < values.length; i++) list[i] = values[i]
  return list
}

/** Like `sum`, but several times faster, because V8 compiles it for one kind of array. */
export function sumOfVector(values: Float64Array): number {
  let total = 0
  for (let i = 0; i < values.length; i++) total += values[i]
  return total
}

/** Σ |value|, in any order. It is finite only if every value is. */
export function sumOfSizes(values: Float64Array): number {
  let total = 0
  let i = 0
  for (; i + 3 < values.length; i += 4)
    total +=
      Math.abs(values[i]) +
      Math.abs(values[i + 1]) +
      (Math.abs(values[i + 2]) + Math.abs(values[i + 3]))
  for (; i < values.length; i++) total += Math.abs(values[i])
  return total
}

export function dot(a: Float64Array, b: Float64Array, count = a.length): number {
  let total = 0
  let i = 0
  // Four terms at a time, since each addition to the sum must wait for the one before.
  for (; i + 3 < count; i += 4)
    total += a[i] * b[i] + a[i + 1] * b[i + 1] + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3])
  for (; i < count; i++) total += a[i] * b[i]
  return total
}

/** target += factor × values */
export function addScaled(target: Float64Array, factor: number, values: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * values[i]
}

/** Indices from the highest score to the lowest; ties keep their order. */
export function descending(scores: Numbers): number[] {
  const negated = new Float64Array(scores.length)
  for (let i = 0; i < negated.length; i++)
    negated[i] = Number.isNaN(scores[i]) ? Infinity : -scores[i]
  const sorted = order(negated)
  return range(sorted.length).map((place) => sorted[place])
}

/** The mean and the population standard deviation (divisor n). */
export function moments(values: Float64Array): { mean: number; sd: number } {
  const mean = sumOfVector(values) / values.length
  let squares = 0
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2
  return { mean, sd: Math.sqrt(squares / values.length) }
}

/** Centred and of length 1, so that the dot product of two is their correlation. */
export function unitVector(values: Float64Array): Float64Array {
  const { mean, sd } = moments(values)
  const length = sd * Math.sqrt(values.length) || 1
  return shifted(values, mean, length)
}

/** (value − centre) / unit. A typed array's own `map` takes several times as long. */
export function shifted(
  values: Float64Array,
  centre: number,
  unit = 1,
  target: Float64Array = new Float64Array(values.length),
): Float64Array {
  for (let i = 0; i < values.length; i++) target[i] = (values[i] - centre) / unit
  return target
}

/** Each column less its mean. */
export function centred(
  columns: readonly Float64Array[],
  rowCount: number,
): { means: Float64Array; columns: Float64Array[] } {
  const means = new Float64Array(columns.map((values) => sumOfVector(values) / rowCount))
  const targets = vectors(columns.length, rowCount)
  return { means, columns: targets.map((target, j) => shifted(columns[j], means[j], 1, target)) }
}

/**
 * Zeroed vectors in one allocation, which is much faster than separate allocations for short
 * vectors.
 */
export function vectors(count: number, length: number): Float64Array[] {
  const block = new Float64Array(count * length)
  return range(count).map((i) => block.subarray(i * length, (i + 1) * length))
}

export function transpose(columns: readonly Numbers[], rowCount: number): Float64Array[] {
  const rows = vectors(rowCount, columns.length)
  // Eight columns at a time fill whole cache lines of each row.
  for (let first = 0; first < columns.length; first += 8) {
    const last = Math.min(first + 8, columns.length)
    for (let row = 0; row < rowCount; row++) {
      const target = rows[row]
      for (let column = first; column < last; column++) target[column] = columns[column][row]
    }
  }
  return rows
}

/** Replaces scores by probabilities, and returns the logarithm of their normalising sum. */
export function softmax(scores: Float64Array): number {
  const top = scores[argMax(scores)]
  let total = 0
  for (let k = 0; k < scores.length; k++) total += scores[k] = Math.exp(scores[k] - top)
  for (let k = 0; k < scores.length; k++) scores[k] /= total
  return top + Math.log(total)
}

/** The indices of the `count` least distances, nearest first. Infinite ones are never taken. */
export function nearest(distances: Float64Array, count: number): number[] {
  const found: number[] = []
  let limit = Infinity
  for (let i = 0; i < distances.length; i++) {
    const distance = distances[i]
    if (!(distance < limit)) continue
    let place = Math.min(found.length, count - 1)
    for (; place > 0 && distances[found[place - 1]] > distance; place--)
      found[place] = found[place - 1]
    found[place] = i
    if (found.length === count) limit = distances[found[count - 1]]
  }
  return found
}
