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

/** A study's few choices are fitted thousands of times, so each is parsed once. */
const parsed = new WeakMap<Entry, Map<string, Readonly<Record<string, unknown>>>>()

/** A choice's entry and its complete parameters. Refuses an entry made for another outcome. */
export function chosen<T extends Table>(
  table: T,
  { use, ...params }: Choice,
  kind: OutcomeKind,
): [entry: T[number], params: Readonly<Record<string, unknown>>] {
  const cause = unsuitable(table, use, kind)
  if (cause) throw new InputError(cause)
  const entry = entryOf(table, use)
  const known = parsed.get(entry) ?? new Map<string, Readonly<Record<string, unknown>>>()
  const key = JSON.stringify(params)
  const complete = known.get(key) ?? entry.params.parse(params)
  parsed.set(entry, known.set(key, complete))
  return [entry, complete]
}
