import * as z from 'zod'
import { range, softmax } from '../vectors'

/**
 * What a model's scores mean.
 * - `probability`: the probability of each class.
 * - `softmax`: the logarithm of each class's probability, up to a constant.
 * - `pairwise`: for each of `classPairs`, the log odds of the second class against the first.
 * - `risk`: one score, higher for shorter survival.
 */
export const link = z.enum(['probability', 'softmax', 'pairwise', 'risk'])
export type Link = z.infer<typeof link>

export function classPairs(classCount: number): [first: number, second: number][] {
  return range(classCount).flatMap((first) =>
    range(classCount)
      .slice(first + 1)
      .map((second): [number, number] => [first, second]),
  )
}

export function outputCount(link: Link, classCount: number): number {
  if (link === 'risk') return 1
  return link === 'pairwise' ? (classCount * (classCount - 1)) / 2 : classCount
}

/** Log odds beyond this are certainty, and their exponential is still finite. */
export const LOG_ODDS_LIMIT = 700

/** Row-major probabilities. Pairs are coupled by the rule of Price et al. (1994). */
export function probabilitiesOf(
  link: Link,
  scores: readonly Float64Array[],
  classCount: number,
): Float64Array {
  const rowCount = scores[0].length
  const pairs = classPairs(classCount)
  const probabilities = new Float64Array(rowCount * classCount)
  const p = new Float64Array(classCount)
  for (let row = 0; row < rowCount; row++) {
    if (link === 'pairwise') {
      p.fill(1)
      pairs.forEach(([first, second], pair) => {
        const logOdds = Math.max(-LOG_ODDS_LIMIT, Math.min(scores[pair][row], LOG_ODDS_LIMIT))
        p[first] += Math.exp(logOdds)
        p[second] += Math.exp(-logOdds)
      })
      for (let k = 0; k < classCount; k++) p[k] = -Math.log(p[k])
    } else for (let k = 0; k < classCount; k++) p[k] = scores[k][row]
    if (link !== 'probability') softmax(p)
    probabilities.set(p, row * classCount)
  }
  return probabilities
}
