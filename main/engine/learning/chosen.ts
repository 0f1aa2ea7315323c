import { InputError } from '../input-error'
import { type Choice, type Entry, entryOf } from '../table'
import type { OutcomeKind } from './entries'

type Table = readonly (Entry & { readonly outcomes: readonly OutcomeKind[] })[]

/** The error message if an entry cannot be used for a kind of outcome, otherwise undefined. */
export function unsuitable(table: Table, use: string, kind: OutcomeKind): string | undefined {
  if (table.some(({ id, outcomes }) => id === use && outcomes.includes(kind))) return undefined
  const suitable = table.filter(({ outcomes }) => outcomes.includes(kind)).map(({ id }) => id)
  return `"${use}" cannot be used when the outcome is ${kind}. These can: ${suitable.join(', ')}.`
}

/** A choice's entry and its complete parameters. Refuses an entry made for another outcome. */
export function chosen<T extends Table>(
  table: T,
  { use, ...params }: Choice,
  kind: OutcomeKind,
): [entry: T[number], params: Record<string, unknown>] {
  const cause = unsuitable(table, use, kind)
  if (cause) throw new InputError(cause)
  const entry = entryOf(table, use)
  return [entry, entry.params.parse(params)]
}
