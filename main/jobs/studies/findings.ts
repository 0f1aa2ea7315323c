import type { Variable } from '../../contract/cohort'
import type { Note } from '../../contract/messages'
import { naturally } from '../../engine/natural-order'

/**
 * The problems and notes found while planning a study on a cohort. Each problem says how to solve
 * it.
 */
export interface Findings {
  readonly problems: Note[]
  readonly notes: Note[]
}

export function sameText(a: string | number, b: string | number): boolean {
  return String(a).trim().toLowerCase() === String(b).trim().toLowerCase()
}

export function variableNamed(variables: readonly Variable[], name: string): Variable | undefined {
  return (
    variables.find((variable) => variable.name === name) ??
    variables.find((variable) => sameText(variable.name, name))
  )
}

export function inNaturalOrder(names: Iterable<string>): string[] {
  return [...new Set(names)].sort(naturally)
}
