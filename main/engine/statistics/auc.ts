import { type Numbers, order } from './descriptive'
import { concordantShares, type SortedCases } from './pairs'

/**
 * For the pairs of a positive (non-zero) and a negative case. If the cases are a subset, `places` gives
 * each one's index in the weights.
 */
export function classPairs(scores: Numbers, positive: Numbers, places?: Numbers): SortedCases {
  const sorted = order(scores)
  let negatives = 0
  for (let i = 0; i < sorted.length; i++) negatives += Number(!positive[i])
  const list = new Int32Array(negatives + 3 * (sorted.length - negatives))
  for (let i = 0, p = negatives, n = 0; i < sorted.length;) {
    const score = scores[sorted[i]]
    const firstPositive = p
    const lower = n
    do {
      const place = places ? places[sorted[i]] : sorted[i]
      if (positive[sorted[i]]) {
        list[p] = place
        p += 3
      } else list[n++] = place
    } while (++i < sorted.length && scores[sorted[i]] === score)
    for (let tied = firstPositive; tied < p; tied += 3) {
      list[tied + 1] = lower
      list[tied + 2] = n
    }
  }
  return { counter: 'countClassPairs', list, size: negatives }
}

/** The area under the ROC curve; NaN without both a positive and a negative case. */
export function auc(scores: Numbers, positive: Numbers): number {
  return concordantShares([classPairs(scores, positive)])[0]
}
