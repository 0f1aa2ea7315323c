import type { Column, Predictors } from '../dataset'

/** The behaviour of one stored form of preprocessing. */
export interface TransformKind<T> {
  apply(transform: T, predictors: Predictors, note: (message: string) => void): Column[]
  /** The part that yields the `needed` columns. Changes `needed` into the columns that it reads. */
  restrict(transform: T, needed: Set<string>): T
  /** The columns after it, given those before; undefined if it does not fit them. */
  yields(transform: T, before: ReadonlySet<string>): string[] | undefined
}

interface Named {
  readonly name: string
}

export function byName<Item extends Named>(items: readonly Item[]): Map<string, Item> {
  const map = new Map<string, Item>()
  for (const item of items) map.set(item.name, item)
  return map
}

/** Finds items by name. It tries the given place first, which saves building a map if they are in order. */
export function finderOf<Item extends Named>(
  items: readonly Item[],
): (name: string, place: number) => Item | undefined {
  let named: Map<string, Item> | undefined
  return (name, place) =>
    place < items.length && items[place].name === name
      ? items[place]
      : (named ??= byName(items)).get(name)
}

export function keepNeeded<T extends { columns: Named[] }>(transform: T, needed: Set<string>): T {
  return { ...transform, columns: transform.columns.filter(({ name }) => needed.has(name)) }
}

export function sameColumns(
  { columns }: { columns: Named[] },
  before: ReadonlySet<string>,
): string[] | undefined {
  return columns.every(({ name }) => before.has(name)) ? [...before] : undefined
}

/** `wanted`, with primes added until no other column has that name. Adds it to `taken`. */
export function freshName(wanted: string, taken: Set<string>): string {
  let name = wanted
  while (taken.has(name)) name += '′'
  taken.add(name)
  return name
}
