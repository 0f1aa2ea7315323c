import { argMax, type Numbers, sum } from './descriptive'
import type { Random } from './random'

const [starts, mostIterations] = [5, 100]

function squaredDistance(a: Numbers, b: Numbers): number {
  let total = 0
  for (let n = 0; n < a.length; n++) total += (a[n] - b[n]) ** 2
  return total
}

export function nearestCentre(point: Numbers, centres: readonly Numbers[]): number {
  let [nearest, least] = [0, Infinity]
  for (let n = 0; n < centres.length; n++) {
    const distance = squaredDistance(point, centres[n])
    if (distance < least) [nearest, least] = [n, distance]
  }
  return nearest
}

const distancesTo = (centres: readonly Numbers[], points: readonly Numbers[]): number[] =>
  points.map((point) => squaredDistance(point, centres[nearestCentre(point, centres)]))

/** Arthur and Vassilvitskii's k-means++: each next centre is drawn by its squared distance from the others. */
function firstCentres(points: readonly Numbers[], count: number, random: Random): number[][] {
  const centres = [Array.from(points[random.integer(points.length)])]
  while (centres.length < count) {
    const distances = distancesTo(centres, points)
    let left = random.uniform() * sum(distances)
    const drawn = distances.findIndex((distance) => (left -= distance) < 0)
    centres.push(Array.from(points[drawn < 0 ? argMax(distances) : drawn]))
  }
  return centres
}

function lloyd(points: readonly Numbers[], first: number[][]): number[][] {
  let centres = first
  for (let iteration = 0; iteration < mostIterations; iteration++) {
    const totals = centres.map((centre) => centre.map(() => 0))
    const counts = centres.map(() => 0)
    for (const point of points) {
      const nearest = nearestCentre(point, centres)
      counts[nearest]++
      for (let n = 0; n < point.length; n++) totals[nearest][n] += point[n]
    }
    const before = centres
    centres = totals.map((own, n) =>
      counts[n] > 0 ? own.map((total) => total / counts[n]) : before[n],
    )
    if (centres.every((centre, n) => squaredDistance(centre, before[n]) === 0)) break
  }
  return centres
}

/** The centres of the best of several runs of k-means. */
export function kMeans(points: readonly Numbers[], count: number, random: Random): number[][] {
  const runs = Array.from({ length: starts }, () =>
    lloyd(points, firstCentres(points, count, random)),
  )
  return runs[argMax(runs.map((centres) => -sum(distancesTo(centres, points))))]
}
