export interface Peak {
  readonly at: readonly number[]
  readonly value: number
}

/** Compass search: climbs along each axis in turn, and halves the step when no move helps. */
export function climb(
  objective: (at: readonly number[]) => number,
  start: readonly number[],
  firstStep: number,
  lastStep: number,
): Peak {
  const maxSweeps = 12
  let best: Peak = { at: start, value: objective(start) }
  const tryMove = (axis: number, by: number): boolean => {
    const at = best.at.with(axis, best.at[axis] + by)
    const value = objective(at)
    if (value > best.value) best = { at, value }
    return best.at === at
  }
  for (let step = firstStep; step >= lastStep; step /= 2) {
    for (let sweep = 0, moved = true; moved && sweep < maxSweeps; sweep++) {
      moved = false
      for (let axis = 0; axis < start.length; axis++) {
        if (tryMove(axis, step) || tryMove(axis, -step)) moved = true
      }
    }
  }
  return best
}

export function highest<Item extends { readonly value: number }>(items: readonly Item[]): Item {
  return items.reduce((best, item) => (item.value > best.value ? item : best))
}

/** The `count` highest peaks, the highest first. */
export function highestFew(peaks: readonly Peak[], count: number): Peak[] {
  return peaks.toSorted((a, b) => b.value - a.value).slice(0, count)
}
