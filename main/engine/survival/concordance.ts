import type { PairCounter } from '../statistics/auc'
import { type Numbers, ranks, sum } from '../statistics/descriptive'
import { exitsOf, type Survival } from './survival'

/** A Fenwick tree of weights by the rank of their risk. */
class RankedWeights {
  private readonly tree: Float64Array
  total = 0

  constructor(size: number) {
    this.tree = new Float64Array(size + 1)
  }

  add(rank: number, weight: number): void {
    for (let i = rank; i < this.tree.length; i += i & -i) this.tree[i] += weight
    this.total += weight
  }

  /** The weight at lower ranks, and half of that at this one. */
  below(rank: number): number {
    let twice = 0
    for (let i = rank; i > 0; i -= i & -i) twice += this.tree[i]
    for (let i = rank - 1; i > 0; i -= i & -i) twice += this.tree[i]
    return twice / 2
  }
}

const wholeRanks = (risks: Numbers): Int32Array => Int32Array.from(ranks(risks))

/**
 * Harrell's pairs: an event and a case known to have outlived it. As in R, a case censored on the
 * day of an event outlived it, and two events on one day are not compared.
 */
export function survivalPairs(risks: Numbers, survival: Survival): PairCounter {
  const rank = wholeRanks(risks)
  const exits = exitsOf(survival).reverse()
  return (weights) => {
    const later = new RankedWeights(rank.length)
    let concordant = 0
    let pairs = 0
    for (const { events, censored } of exits) {
      for (const i of censored) later.add(rank[i], weights ? weights[i] : 1)
      for (const i of events) {
        const weight = weights ? weights[i] : 1
        concordant += weight * later.below(rank[i])
        pairs += weight * later.total
      }
      for (const i of events) later.add(rank[i], weights ? weights[i] : 1)
    }
    return { concordant, pairs }
  }
}

/** Harrell's C, where a higher risk should mean an earlier event. NaN with no comparable pair. */
export function concordanceIndex(risks: Numbers, survival: Survival): number {
  const { concordant, pairs } = survivalPairs(risks, survival)()
  return concordant / pairs
}

/** The standard error of Harrell's C by the infinitesimal jackknife, as R's `concordance` gives. */
export function concordanceError(risks: Numbers, survival: Survival): number {
  const rank = wholeRanks(risks)
  const exits = exitsOf(survival)
  const concordant = new Float64Array(rank.length)
  const pairs = new Float64Array(rank.length)

  const earlier = new RankedWeights(rank.length)
  const outlives = (i: number): void => {
    concordant[i] += earlier.total - earlier.below(rank[i])
    pairs[i] += earlier.total
  }
  for (const { events, censored } of exits) {
    events.forEach(outlives)
    for (const i of events) earlier.add(rank[i], 1)
    censored.forEach(outlives)
  }
  const later = new RankedWeights(rank.length)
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
