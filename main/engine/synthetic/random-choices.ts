import { sum } from '../statistics/descriptive'
import type { Random } from '../statistics/random'

export function between(random: Random, low: number, high: number): number {
  return low + (high - low) * random.uniform()
}

/** One of the keys, with a chance in proportion to its weight. */
export function weightedChoice<Key extends string>(
  random: Random,
  weights: Readonly<Record<Key, number>>,
): Key {
  const keys = Object.keys(weights) as Key[]
  let left = random.uniform() * sum(keys.map((key) => weights[key]))
  return keys.find((key) => (left -= weights[key]) < 0) ?? keys[0]
}
