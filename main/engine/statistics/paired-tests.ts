import { mean, type Numbers, sum, variance } from './descriptive'
import { chiSquareTail, fairCoinCdf, studentTwoSided } from './distributions'

/** McNemar's exact test, from the cases that only one of two classifiers got right. */
export function mcNemar(onlyFirst: number, onlySecond: number): number {
  return Math.min(1, 2 * fairCoinCdf(Math.min(onlyFirst, onlySecond), onlyFirst + onlySecond))
}

/** Durkalski's form for cases in clusters, from each cluster's difference in accuracy. */
export function clusteredMcNemar(differences: readonly number[]): number {
  const squares = sum(differences.map((difference) => difference ** 2))
  return squares === 0 ? 1 : chiSquareTail(sum(differences) ** 2 / squares, 1)
}

/**
 * The two-sided p of a mean difference. With `overlap` the ratio of test to training size, it is
 * Nadeau and Bengio's corrected resampled test, which allows for training sets that share patients.
 */
export function pairedT(differences: Numbers, overlap = 0): number {
  const [count, centre] = [differences.length, mean(differences)]
  if (count < 2 || centre === 0) return 1
  return studentTwoSided(
    centre / Math.sqrt(variance(differences) * (1 / count + overlap)),
    count - 1,
  )
}
