import { mean, type Numbers, order, ranks, squaredDeviations, sum } from './descriptive'
import { fisherTail, studentTwoSided } from './distributions'
import { normalTwoSided } from './normal'

export interface TestResult {
  readonly statistic: number
  /** Two-sided. 1 where the data cannot show a difference: too few values, or all the same. */
  readonly p: number
}

const noEvidence: TestResult = { statistic: 0, p: 1 }

/** Two-sample t-test of a − b: Student's with pooled variances, or Welch's. */
export function tTest(a: Numbers, b: Numbers, variances: 'pooled' | 'unequal'): TestResult {
  const [m, n] = [a.length, b.length]
  if (m === 0 || n === 0 || m + n < 3) return noEvidence
  const [meanA, meanB] = [mean(a), mean(b)]
  const difference = meanA - meanB
  const [squaresA, squaresB] = [squaredDeviations(a, meanA), squaredDeviations(b, meanB)]
  let df = m + n - 2
  let squaredError = ((squaresA + squaresB) / df) * (1 / m + 1 / n)
  if (variances === 'unequal' && squaredError > 0) {
    if (m < 2 || n < 2) return noEvidence
    const [errorA, errorB] = [squaresA / (m - 1) / m, squaresB / (n - 1) / n]
    squaredError = errorA + errorB
    df = squaredError ** 2 / (errorA ** 2 / (m - 1) + errorB ** 2 / (n - 1))
  }
  const statistic = difference / Math.sqrt(squaredError)
  return difference === 0 ? noEvidence : { statistic, p: studentTwoSided(statistic, df) }
}

/** U of the first group, by the normal approximation with corrections for ties and continuity. */
export function mannWhitney(a: Numbers, b: Numbers): TestResult {
  const [m, n] = [a.length, b.length]
  const both = new Float64Array(m + n)
  both.set(a)
  both.set(b, m)
  const ranked = ranks(both)
  const statistic = sum(ranked.subarray(0, m)) - (m * (m + 1)) / 2
  // Using the variance of the mid-ranks corrects for ties.
  const spread = Math.sqrt((m * n * squaredDeviations(ranked)) / ((m + n) * (m + n - 1)))
  const excess = Math.abs(statistic - (m * n) / 2) - 0.5
  return { statistic, p: excess > 0 ? normalTwoSided(excess / spread) : 1 }
}

/** One-way analysis of variance. Empty groups are left out. */
export function anova(allGroups: readonly Numbers[]): TestResult {
  const groups = allGroups.filter((group) => group.length > 0)
  const count = sum(groups.map((group) => group.length))
  const grandMean = sum(groups.map(sum)) / count
  const between = sum(groups.map((group) => group.length * (mean(group) - grandMean) ** 2))
  const within = sum(groups.map((group) => squaredDeviations(group)))
  const [betweenDf, withinDf] = [groups.length - 1, count - groups.length]
  if (betweenDf < 1 || withinDf < 1 || between === 0) return noEvidence
  const statistic = between / betweenDf / (within / withinDf)
  return { statistic, p: fisherTail(statistic, betweenDf, withinDf) }
}

/**
 * Benjamini-Hochberg adjusted p-values. Keeping those under q limits the false discovery rate to q.
 */
export function falseDiscoveryRates(pValues: Numbers): Float64Array {
  const sorted = order(pValues)
  const adjusted = new Float64Array(sorted.length)
  let least = 1
  for (let rank = sorted.length; rank > 0; rank--) {
    least = Math.min(least, (pValues[sorted[rank - 1]] * sorted.length) / rank)
    adjusted[sorted[rank - 1]] = least
  }
  return adjusted
}
