const goldenRatio = (Math.sqrt(5) - 1) / 2

/**
 * Picks `count` items, spread evenly over the list, without a random generator. Steps of the golden
 * ratio never line up with the rows of an image. Items repeat if the list is short.
 */
export function goldenSample<Item>(items: readonly Item[], count: number): Item[] {
  return Array.from(
    { length: items.length > 0 ? count : 0 },
    (_, n) => items[Math.floor(((0.5 + n * goldenRatio) % 1) * items.length)],
  )
}
