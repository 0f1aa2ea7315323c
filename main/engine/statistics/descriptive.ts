/** None of the functions here expects NaN: leave missing values out first. */
export type Numbers = ArrayLike<number>

export function sum(values: Numbers): number {
  let total = 0
  for (let i = 0; i < values.length; i++) total += values[i]
  return total
}

export function mean(values: Numbers): number {
  return sum(values) / values.length
}

export function squaredDeviations(values: Numbers, centre = mean(values)): number {
  let total = 0
  for (let i = 0; i < values.length; i++) total += (values[i] - centre) ** 2
  return total
}

/** The sample variance, over n − 1. */
export function variance(values: Numbers): number {
  return squaredDeviations(values) / (values.length - 1)
}

/** Pearson's r; 0 where either side is constant. */
export function correlation(a: Numbers, b: Numbers): number {
  const meanA = mean(a)
  const meanB = mean(b)
  let products = 0
  for (let i = 0; i < a.length; i++) products += (a[i] - meanA) * (b[i] - meanB)
  const scale = Math.sqrt(squaredDeviations(a, meanA) * squaredDeviations(b, meanB))
  return scale > 0 ? products / scale : 0
}

/** Interpolates linearly, as R and NumPy do by default. NaN for no values. */
export function quantileOfSorted(sorted: Numbers, p: number): number {
  if (sorted.length === 0) return NaN
  const place = p * (sorted.length - 1)
  const below = Math.floor(place)
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below])
}

export function quantile(values: Numbers, p: number): number {
  return quantileOfSorted(Float64Array.from(values).sort(), p)
}

export function median(values: Numbers): number {
  return quantile(values, 0.5)
}

/** 0, 1, … count − 1. */
export function indices(count: number): Int32Array {
  const all = new Int32Array(count)
  for (let i = 0; i < count; i++) all[i] = i
  return all
}

/** All the items, or an evenly spaced selection if there are more than `most`. */
export function evenlySpaced<Item>(items: ArrayLike<Item>, most: number): Item[] {
  const count = Math.min(items.length, most)
  return Array.from({ length: count }, (_, n) => items[Math.floor((n * items.length) / count)])
}

const SMALL_BUCKET = 24
/** Working space for short lists, where making an array would take longer than the sorting. */
const [keptRows, keptEnds] = [new Int32Array(1024), new Int32Array(1024)]

/**
 * Distributes `rows` into equal-width buckets by value, and then subdivides the crowded buckets.
 */
function distribute(values: Numbers, rows: Int32Array): void {
  const count = rows.length
  let low = Infinity
  let high = -Infinity
  for (let i = 0; i < count; i++) {
    const value = values[rows[i]]
    if (value < low) low = value
    if (value > high) high = value
  }
  if (low === high) return
  const scale = (count - 1) / (high - low)
  if (!(scale > 0 && scale < Infinity))
    return void rows.sort((a, b) => values[a] - values[b] || a - b)
  const dealt = count < keptRows.length ? keptRows : new Int32Array(count)
  const ends = count < keptEnds.length ? keptEnds : new Int32Array(count + 1)
  for (let i = 0; i <= count; i++) ends[i] = 0
  for (let i = 0; i < count; i++) {
    dealt[i] = rows[i]
    ends[(((values[rows[i]] - low) * scale) | 0) + 1]++
  }
  for (let bucket = 0; bucket < count; bucket++) ends[bucket + 1] += ends[bucket]
  for (let i = 0; i < count; i++) rows[ends[((values[dealt[i]] - low) * scale) | 0]++] = dealt[i]
  const crowded = []
  for (let bucket = 0, start = 0; bucket < count; start = ends[bucket++])
    if (ends[bucket] - start > SMALL_BUCKET) crowded.push(rows.subarray(start, ends[bucket]))
  for (const bucket of crowded) distribute(values, bucket)
}

/**
 * The indices that sort the values in ascending order. It is a stable bucket sort, finished by
 * insertion sort.
 */
export function order(
  values: Numbers,
  rows: Int32Array = new Int32Array(values.length),
): Int32Array {
  for (let i = 0; i < rows.length; i++) rows[i] = i
  if (rows.length > SMALL_BUCKET) distribute(values, rows)
  for (let i = 1; i < rows.length; i++) {
    const row = rows[i]
    let at = i
    for (; at > 0 && values[rows[at - 1]] > values[row]; at--) rows[at] = rows[at - 1]
    rows[at] = row
  }
  return rows
}

/** Ranks from 1; ties share the mean of theirs. */
export function ranks(values: Numbers): Float64Array {
  const sorted = order(values)
  const ranked = new Float64Array(values.length)
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (end < sorted.length && values[sorted[end]] === values[sorted[start]]) end++
    for (let i = start; i < end; i++) ranked[sorted[i]] = (start + end + 1) / 2
  }
  return ranked
}

/** The index of the first maximum. */
export function argMax(values: Numbers): number {
  let best = 0
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i
  return best
}

/** How many of the sorted values are less than or equal to `limit`. */
export function countUpTo(sorted: Numbers, limit: number): number {
  let low = 0
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1
    if (sorted[middle] <= limit) low = middle + 1
    else high = middle
  }
  return low
}

/** The indices at which each key occurs. The keys are in order of first occurrence. */
export function placesOf<Key>(keys: ArrayLike<Key>): Map<Key, number[]> {
  const places = new Map<Key, number[]>()
  for (let i = 0; i < keys.length; i++) {
    const found = places.get(keys[i])
    if (found) found.push(i)
    else places.set(keys[i], [i])
  }
  return places
}
