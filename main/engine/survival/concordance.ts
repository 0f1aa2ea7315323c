import { type Numbers, order, sum } from '../statistics/descriptive'
import { concordantShares, type SortedCases } from '../statistics/pairs'
import { exitsOf, type Survival } from './survival'

const leavesFor = (rankCount: number): number => 1 << (32 - Math.clz32(Math.max(rankCount - 1, 0)))

/**
 * Sums case weights by the rank of their risk. It is a complete binary tree, so every query takes
 * the same number of steps.
 */
class RankedWeights {
  private readonly firstLeaf: number
  private readonly tree: Float64Array

  constructor(rankCount: number) {
    this.firstLeaf = leavesFor(rankCount)
    this.tree = new Float64Array(2 * this.firstLeaf)
  }

  get total(): number {
    return this.tree[1]
  }

  add(rank: number, weight: number): void {
    const { tree } = this
    for (let node = this.firstLeaf + rank; node > 0; node >>= 1) tree[node] += weight
  }

  /** The weight at lower ranks, and half of that at this one. */
  below(rank: number): number {
    const { tree } = this
    let node = this.firstLeaf + rank
    let weight = tree[node] / 2
    // A right child adds its left sibling. A left child adds the empty node 0, which avoids a
    // branch.
    for (; node > 1; node >>= 1) weight += tree[(node - 1) & -(node & 1)]
    return weight
  }
}

/** Dense ranks: they start at 0, and ties leave no gaps. */
function ranksOf(risks: Numbers): { rank: Int32Array; rankCount: number } {
  const rank = new Int32Array(risks.length)
  const sorted = order(risks)
  let rankCount = 0
  for (let i = 0; i < sorted.length; i++) {
    if (i === 0 || risks[sorted[i]] !== risks[sorted[i - 1]]) rankCount++
    rank[sorted[i]] = rankCount - 1
  }
  return { rank, rankCount }
}

/**
 * Harrell's pairs: an event and a case known to have outlived it. As in R, a case censored on the
 * day of an event outlived it, and two events on one day are not compared.
 */
export function survivalPairs(risks: Numbers, survival: Survival, places?: Numbers): SortedCases {
  return survivalPairsOf(survival, places)(risks)
}

/** The same for many risks of one set of cases, whose times are sorted once. */
export function survivalPairsOf(
  survival: Survival,
  places?: Numbers,
): (risks: Numbers) => SortedCases {
  // A case with an event is visited twice: as ~case to be compared with the later cases, and then to join them.
  const visitOrder = Int32Array.from(
    exitsOf(survival)
      .reverse()
      .flatMap(({ events, censored }) => [...censored, ...events.map((i) => ~i), ...events]),
  )
  return (risks) => {
    const { rank, rankCount } = ranksOf(risks)
    const list = new Int32Array(2 * visitOrder.length)
    for (let at = 0; at < visitOrder.length; at++) {
      const i = visitOrder[at] < 0 ? ~visitOrder[at] : visitOrder[at]
      const place = places ? places[i] : i
      list[2 * at] = visitOrder[at] < 0 ? ~place : place
      list[2 * at + 1] = rank[i]
    }
    return { counter: 'countSurvivalPairs', list, size: 2 * leavesFor(rankCount) }
  }
}

/** Harrell's C, where a higher risk should mean an earlier event. NaN with no comparable pair. */
export function concordanceIndex(risks: Numbers, survival: Survival): number {
  return concordantShares([survivalPairs(risks, survival)])[0]
}

/**
 * The variance of Harrell's C when the risks are noise, which is its variance over all their
 * permutations. It follows from Gehan's scores: the number of cases that each case outlived, minus
 * the number that outlived it.
 */
export function concordanceNullVariance(survival: Survival): number {
  let [atRisk, earlierEvents, pairs, squares] = [survival.days.length, 0, 0, 0]
  for (const { events, censored } of exitsOf(survival)) {
    atRisk -= events.length
    pairs += events.length * atRisk
    squares += events.length * (earlierEvents - atRisk) ** 2
    earlierEvents += events.length
    squares += censored.length * earlierEvents ** 2
    atRisk -= censored.length
  }
  return (squares + pairs) / (12 * pairs ** 2)
}

/** The standard error of Harrell's C by the infinitesimal jackknife, as R's `concordance` gives. */
export function concordanceError(risks: Numbers, survival: Survival): number {
  const { rank, rankCount } = ranksOf(risks)
  const exits = exitsOf(survival)
  const concordant = new Float64Array(rank.length)
  const pairs = new Float64Array(rank.length)

  const earlier = new RankedWeights(rankCount)
  const outlives = (i: number): void => {
    concordant[i] += earlier.total - earlier.below(rank[i])
    pairs[i] += earlier.total
  }
  for (const { events, censored } of exits) {
    events.forEach(outlives)
    for (const i of events) earlier.add(rank[i], 1)
    censored.forEach(outlives)
  }
  const later = new RankedWeights(rankCount)
  for (const { events, censored } of exits.reverse()) {
    for (const i of censored) later.add(rank[i], 1)
    for (const i of events) {
      concordant[i] += later.below(rank[i])
      pairs[i] += later.total
    }
    for (const i of events) later.add(rank[i], 1)
  }
  const index = sum(concordant) / sum(pairs)
  return (
    Math.sqrt(sum(concordant.map((own, i) => (own - index * pairs[i]) ** 2))) / (sum(pairs) / 2)
  )
}
