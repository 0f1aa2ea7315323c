// Order statistics in linear time, by Hoare's selection. Each function reorders the values.

/**
 * Moves to `place` the value that sorting would put there, with no greater value before it. The
 * values before `low` must already be the smallest.
 */
export function select(values: Float64Array, place: number, low = 0): number {
  let high = values.length
  while (high - low > 1) {
    // A scattered pivot keeps sorted and mirrored input from being the slow case.
    const pivot = values[low + ((Math.imul(high + 31 * low, 0x9e3779b1) >>> 1) % (high - low))]
    const below = gather(values, low, high, pivot, 0)
    if (place < below) high = below
    else if (below > low) low = below
    else if (place < (low = gather(values, low, high, pivot, 1))) break
  }
  return values[place]
}

/** The same as `median`. */
export function selectMedian(values: Float64Array): number {
  const middle = values.length >> 1
  const upper = select(values, middle)
  if (values.length % 2 === 1) return upper
  let lower = values[0]
  for (let i = 1; i < middle; i++) lower = Math.max(lower, values[i])
  return (lower + upper) / 2
}

/** The same as `quantile`, for each of some shares in rising order. */
export function selectQuantiles(values: Float64Array, shares: readonly number[]): number[] {
  let low = 0
  return shares.map((share) => {
    const place = share * (values.length - 1)
    const below = select(values, Math.floor(place), low)
    low = Math.floor(place)
    if (place === low) return below
    let above = Infinity
    for (let i = low + 1; i < values.length; i++) if (values[i] < above) above = values[i]
    return below + (place - low) * (above - below)
  })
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
