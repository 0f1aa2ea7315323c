import { indices } from '../statistics/descriptive'

const SMALL_BUCKET = 24

/** Deals `rows` into as many equal-width buckets of value, and the crowded buckets again. */
function distribute(values: Float64Array, rows: Int32Array): void {
  const count = rows.length
  let [low, high] = [Infinity, -Infinity]
  for (let i = 0; i < count; i++) {
    const value = values[rows[i]]
    if (value < low) low = value
    if (value > high) high = value
  }
  if (low === high) return
  const scale = (count - 1) / (high - low)
  if (!(scale > 0 && scale < Infinity))
    return void rows.sort((a, b) => values[a] - values[b] || a - b)
  const dealt = rows.slice()
  const ends = new Int32Array(count + 1)
  for (let i = 0; i < count; i++) ends[(((values[dealt[i]] - low) * scale) | 0) + 1]++
  for (let bucket = 0; bucket < count; bucket++) ends[bucket + 1] += ends[bucket]
  for (let i = 0; i < count; i++) rows[ends[((values[dealt[i]] - low) * scale) | 0]++] = dealt[i]
  for (let bucket = 0, start = 0; bucket < count; start = ends[bucket++])
    if (ends[bucket] - start > SMALL_BUCKET) distribute(values, rows.subarray(start, ends[bucket]))
}

/** The same as `order`, several times sooner: a bucket sort, finished by insertion. */
export function bucketOrder(values: Float64Array): Int32Array {
  const rows = indices(values.length)
  if (rows.length > SMALL_BUCKET) distribute(values, rows)
  for (let i = 1; i < rows.length; i++) {
    const row = rows[i]
    let at = i
    for (; at > 0 && values[rows[at - 1]] > values[row]; at--) rows[at] = rows[at - 1]
    rows[at] = row
  }
  return rows
}

/** The same as `median`, in linear time by Hoare's selection. Reorders the values. */
export function selectMedian(values: Float64Array): number {
  const middle = values.length >> 1
  let [low, high] = [0, values.length]
  while (high - low > 1) {
    // A scattered pivot keeps sorted and mirrored input from being the slow case.
    const pivot = values[low + ((Math.imul(high + 31 * low, 0x9e3779b1) >>> 1) % (high - low))]
    const below = gather(values, low, high, pivot, 0)
    if (middle < below) high = below
    else if (below > low) low = below
    else if (middle < (low = gather(values, low, high, pivot, 1))) break
  }
  if (values.length % 2 === 1) return values[middle]
  let lower = values[0]
  for (let i = 1; i < middle; i++) lower = Math.max(lower, values[i])
  return (lower + values[middle]) / 2
}

/** Moves the values below the pivot (and equal ones, if asked) to the front, without a branch. */
function gather(
  values: Float64Array,
  low: number,
  high: number,
  pivot: number,
  equal: 0 | 1,
): number {
  let end = low
  for (let i = low; i < high; i++) {
    const value = values[i]
    values[i] = values[end]
    values[end] = value
    end += +(value < pivot) | (equal & +(value <= pivot))
  }
  return end
}
