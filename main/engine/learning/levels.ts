import { valueKey } from '../cohort/categories'
import { placesOf } from '../statistics/descriptive'
import type { Column, Merge } from './dataset'

/** The code of a value that is known, but is none of a column's levels. NaN is missing. */
export const OTHER_LEVEL = -1

/** A column's values as text, with null for a missing value. A numeric value becomes its digits. */
export function levelNames({
  values,
  levels,
}: Pick<Column, 'values' | 'levels'>): (string | null)[] {
  return Array.from(values, (value) =>
    Number.isNaN(value) ? null : (levels?.[value] ?? String(value)),
  )
}

/** Each value, or the level that it is merged into. Merging twice changes nothing more. */
export function mergedNames(
  names: readonly (string | null)[],
  merges: readonly Merge[] = [],
): (string | null)[] {
  if (merges.length === 0) return [...names]
  const targets = new Map(
    merges.flatMap(({ name, values }) =>
      [...(name === null ? [] : [name]), ...values].map(
        (value) => [valueKey(value), name] as const,
      ),
    ),
  )
  return names.map((name) => {
    const target = name === null ? undefined : targets.get(valueKey(name))
    return target === undefined ? name : target
  })
}

export interface LevelCount {
  readonly code: number
  readonly name: string
  readonly patients: number
}

/** The levels that occur, commonest first, but after the reference level if one was chosen. */
export function countLevels(
  { values, levels = [], reference }: Pick<Column, 'values' | 'levels' | 'reference'>,
  patients: readonly string[],
): LevelCount[] {
  const isReference = ({ name }: LevelCount): number => Number(name === reference)
  return [...placesOf(values)]
    .filter(([code]) => code in levels)
    .map(([code, rows]) => ({
      code,
      name: levels[code],
      patients: new Set(rows.map((row) => patients[row])).size,
    }))
    .sort(
      (a, b) =>
        isReference(b) - isReference(a) || b.patients - a.patients || (a.name < b.name ? -1 : 1),
    )
}
