import type { CohortListing } from '../../../main/contract/cohort-listing'

/** A variable's distinct values among the patients who are not excluded, commonest first, with their counts. */
export function valuesOf({ variables, rows }: CohortListing, variable: string): [string, number][] {
  const at = variables.findIndex(({ name }) => name.toLowerCase() === variable.toLowerCase())
  const counts = new Map<string, number>()
  for (const { values, exclusion } of at < 0 ? [] : rows) {
    const value = values[at]
    if (value !== null && exclusion === null)
      counts.set(String(value), (counts.get(String(value)) ?? 0) + 1)
  }
  return [...counts].sort((a, b) => b[1] - a[1])
}

export function labelValuesOf({ labels }: CohortListing): number[] {
  return [...new Set(labels.map(({ value }) => value))]
}
