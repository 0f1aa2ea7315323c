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

/**
 * Row-major probabilities. From pairs, a class scores its worst log odds against any other, or 0:
 * that recovers the probabilities when the pairs are consistent, and a class that wins all its
 * pairs is always the most probable.
 */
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
      p.fill(0)
      pairs.forEach(([first, second], pair) => {
        p[first] = Math.min(p[first], -scores[pair][row])
        p[second] = Math.min(p[second], scores[pair][row])
      })
    } else for (let k = 0; k < classCount; k++) p[k] = scores[k][row]
    if (link !== 'probability') softmax(p)
    probabilities.set(p, row * classCount)
  }
  return probabilities
}
