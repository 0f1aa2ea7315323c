/** The same as `median`, in linear time by Hoare's selection. Reorders the values. */
export function selectMedian(values: Float64Array): number {
  const middle = values.length >> 1
  let low = 0
  let high = values.length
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
