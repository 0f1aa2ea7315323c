import { type Numbers, order } from './descriptive'

/** Pairs that a score puts in the right order (a tie counts half), out of all comparable pairs. */
export interface PairCount {
  readonly concordant: number
  readonly pairs: number
}

/**
 * Counts pairs for any case weights. Sorting is done once, so each resample takes one pass. If the
 * cases are a subset, `places` gives each one's index in the weights.
 */
export type PairCounter = (weights?: Numbers) => PairCount

/**
 * The negative and the positive cases in order of score. For each positive, `below` counts the
 * negatives with a lower score, and `upTo` adds the ties.
 */
interface Sides {
  readonly negatives: Int32Array
  readonly positives: Int32Array
  readonly below: Int32Array
  readonly upTo: Int32Array
}

function sidesOf(scores: Numbers, positive: Numbers, places?: Numbers): Sides {
  const sorted = order(scores)
  let positiveCount = 0
  for (let i = 0; i < sorted.length; i++) positiveCount += Number(positive[i] !== 0)
  const negatives = new Int32Array(sorted.length - positiveCount)
  const positives = new Int32Array(positiveCount)
  const below = new Int32Array(positiveCount)
  const upTo = new Int32Array(positiveCount)
  for (let i = 0, p = 0, n = 0; i < sorted.length;) {
    const score = scores[sorted[i]]
    const firstPositive = p
    const lower = n
    do {
      const place = places ? places[sorted[i]] : sorted[i]
      if (positive[sorted[i]]) positives[p++] = place
      else negatives[n++] = place
    } while (++i < sorted.length && scores[sorted[i]] === score)
    for (let tied = firstPositive; tied < p; tied++) {
      below[tied] = lower
      upTo[tied] = n
    }
  }
  return { negatives, positives, below, upTo }
}

function countPairs(
  { negatives, positives, below, upTo }: Sides,
  running: Float64Array,
  weights?: Numbers,
): PairCount {
  let negativeWeight = 0
  for (let n = 0; n < negatives.length; n++)
    running[n + 1] = negativeWeight += weights ? weights[negatives[n]] : 1
  let twice = 0
  let positiveWeight = 0
  for (let p = 0; p < positives.length; p++) {
    const weight = weights ? weights[positives[p]] : 1
    twice += weight * (running[below[p]] + running[upTo[p]])
    positiveWeight += weight
  }
  return { concordant: twice / 2, pairs: positiveWeight * negativeWeight }
}

/** Pairs of a positive (non-zero) and a negative case. */
export function classPairs(scores: Numbers, positive: Numbers, places?: Numbers): PairCounter {
  const sides = sidesOf(scores, positive, places)
  const running = new Float64Array(sides.negatives.length + 1)
  return (weights) => countPairs(sides, running, weights)
}

/** The area under the ROC curve; NaN without both a positive and a negative case. */
export function auc(scores: Numbers, positive: Numbers): number {
  const { concordant, pairs } = classPairs(scores, positive)()
  return concordant / pairs
}
