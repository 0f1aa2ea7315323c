import { type Numbers, order } from './descriptive'

/** Pairs that a score puts in the right order (a tie counts half), out of all comparable pairs. */
export interface PairCount {
  readonly concordant: number
  readonly pairs: number
}

/** Counts pairs for any case weights. Sorting is done once, so each resample takes one pass. */
export type PairCounter = (weights?: Numbers) => PairCount

/** Pairs of a positive (non-zero) and a negative case. */
export function classPairs(scores: Numbers, positive: Numbers): PairCounter {
  const sorted = order(scores)
  return (weights) => {
    let concordant = 0
    let positives = 0
    let negatives = 0
    for (let i = 0; i < sorted.length;) {
      const score = scores[sorted[i]]
      let tiedPositives = 0
      let tiedNegatives = 0
      do {
        const weight = weights ? weights[sorted[i]] : 1
        if (positive[sorted[i]]) tiedPositives += weight
        else tiedNegatives += weight
      } while (++i < sorted.length && scores[sorted[i]] === score)
      concordant += tiedPositives * (negatives + tiedNegatives / 2)
      positives += tiedPositives
      negatives += tiedNegatives
    }
    return { concordant, pairs: positives * negatives }
  }
}

/** The area under the ROC curve; NaN without both a positive and a negative case. */
export function auc(scores: Numbers, positive: Numbers): number {
  const { concordant, pairs } = classPairs(scores, positive)()
  return concordant / pairs
}
