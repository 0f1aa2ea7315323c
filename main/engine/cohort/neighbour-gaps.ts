import { argMax, mean, median } from '../statistics/descriptive'

/** The p-value, as its negative logarithm, below which Benjamini and Hochberg's rule accepts. */
function discoveryThreshold(negLogPValues: readonly number[], rate: number): number {
  const sorted = negLogPValues.toSorted((a, b) => b - a)
  const accepted = sorted.findLast((own, n) => Math.exp(-own) <= (rate * (n + 1)) / sorted.length)
  return accepted ?? Infinity
}

/** Five standard deviations above the middle, by the median absolute deviation. */
function upperFence(values: readonly number[]): number {
  const middle = median(values)
  return middle + 7.4 * median(values.map((value) => Math.abs(value - middle)))
}

/**
 * How many of each row's nearest people are copies of it. `neighbours` holds, for each row, the
 * logarithms of the distances to its nearest people, nearest first.
 *
 * Among unrelated points that fill D dimensions, j × D × log(distance j+1 / distance j) is a unit
 * exponential (Levina and Bickel, 2004). D is estimated from the outer neighbours. Copies show as a
 * gap among the inner ones that is too wide for that law.
 */
export function copyCounts(
  neighbours: readonly (readonly number[])[],
  peopleCount: number,
): { counts: number[]; mostRepeat: boolean } {
  const inner = Math.max(1, (neighbours[0].length >> 1) - 1)
  const gaps = neighbours.map((distances) =>
    distances.slice(1).map((next, n) => (n + 1) * (next - distances[n])),
  )
  const dimension = 1 / median(gaps.map((own) => mean(own.slice(inner))))
  // Small groups of copies are the most common, so the j-th gap gets 1 / (j (j + 1)) of the error
  // rate.
  const scores = gaps.map((own) =>
    own.slice(0, inner).map((gap, n) => dimension * gap - Math.log((n + 1) * (n + 2))),
  )
  const negLogPValues = scores.map((own) => Math.max(0, ...own))

  // One wide gap may be chance. Many wide gaps show that the table has repeated scans, so a
  // narrower gap is then enough.
  const excess = mean(negLogPValues.map((value) => Math.min(value, 6))) - 1
  // Points along a line or a curve can be evenly or unevenly spaced by design.
  const repeats = dimension > 2 && excess > Math.max(0.2, 3 * Math.sqrt(2 / peopleCount))
  const threshold = repeats ? discoveryThreshold(negLogPValues, 0.05) : Infinity

  // Two pairs that lie close together also have a gap after them, but it is narrower than the gap
  // after each pair.
  const counts = gaps.map(
    (own) => argMax(own.slice(0, inner).map((gap, n) => gap / Math.sqrt(n + 1))) + 1,
  )
  const reaches = neighbours.map((distances, n) => distances[counts[n] - 1])
  // If most rows have copies, any neighbour that is as close as those copies is a copy too.
  const mostRepeat = repeats && median(negLogPValues) > 1
  const furthest = mostRepeat
    ? upperFence(reaches.filter((_, n) => negLogPValues[n] > 1))
    : -Infinity
  const usualCount = median(counts)
  // Two outliers can be each other's nearest neighbours and still be far apart. So a single pair
  // must also be close compared with the table's usual distances.
  const usual = median(neighbours.map((distances) => distances[inner]))
  const accepted = counts.map((count, n) => {
    const closeness = dimension * (Math.min(neighbours[n][count], usual) - reaches[n])
    if (negLogPValues[n] >= threshold || closeness > Math.log(peopleCount) + 7) return count
    const likely = Math.min(count, Math.ceil(usualCount))
    return neighbours[n][likely - 1] <= furthest ? likely : 0
  })
  return { counts: accepted, mostRepeat }
}
