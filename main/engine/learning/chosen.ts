import { InputError } from '../input-error'
import { type Choice, type Entry, entryOf } from '../table'
import type { OutcomeKind } from './entries'

type Table = readonly (Entry & { readonly outcomes: readonly OutcomeKind[] })[]

/** A choice's entry and its complete parameters. Refuses an entry made for another outcome. */
export function chosen<T extends Table>(
  table: T,
  { use, ...params }: Choice,
  kind: OutcomeKind,
): [entry: T[number], params: Record<string, unknown>] {
  const entry = entryOf(table, use)
  if (!entry.outcomes.includes(kind)) {
    const suitable = table.filter(({ outcomes }) => outcomes.includes(kind)).map(({ id }) => id)
    throw new InputError(
      `"${use}" cannot be used when the outcome is ${kind}. Use one of: ${suitable.join(', ')}.`,
    )
  }
  return [entry, entry.params.parse(params)]
}
