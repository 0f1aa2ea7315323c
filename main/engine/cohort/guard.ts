import type { Column, Outcome } from '../learning/dataset'
import { message, type Note, someOf } from '../message'
import { placesOf } from '../statistics/descriptive'
import { mergeCopies } from './near-copies'
import { copiesOutcome } from './outcome-copies'
import { mergePeople, someMerged } from './people'
import { type Role, rolesOf } from './roles'

/** The rows that a study is about to learn from. Every list has an entry for each row. */
export interface Rows {
  readonly names: readonly string[]
  readonly people: readonly string[]
  readonly columns: readonly Column[]
  /** The content keys of each row's scans and mask. */
  readonly images?: readonly ({ readonly scans: string; readonly mask: string } | null)[]
  /**
   * The features that came from a user's table, with their headings. Only these can be ids or
   * follow-up in disguise.
   */
  readonly headings?: ReadonlyMap<string, string>
  /** Where it is given, no column may be a copy of it. */
  readonly outcome?: Outcome
  /** The values that the classes were made of, before any were merged. */
  readonly written?: readonly unknown[]
}

export interface Guarded {
  readonly people: readonly string[]
  /** The names of the columns that must not be features. */
  readonly barred: ReadonlySet<string>
  readonly notes: readonly Note[]
  readonly problems: readonly Note[]
}

const reasons = {
  'record number': 'they look like record numbers',
  'follow-up': 'they look like follow-up, such as times and deaths',
  copy: 'they are copies of the outcome',
} as const

function barredColumns(
  { columns, headings = new Map() }: Rows,
  copies: readonly Column[],
): Map<string, Note> {
  const doubted = columns.filter(({ name, levels }) => headings.has(name) && !levels)
  const roles = rolesOf(
    doubted.map(({ name, values }) => ({ name: headings.get(name) ?? name, values })),
  )
  const kinds = new Map<string, Role | 'copy'>([
    ...doubted.map(({ name }, j) => [name, roles[j]] as const),
    ...copies.map(({ name }) => [name, 'copy'] as const),
  ])
  const barred = new Map<string, Note>()
  for (const [kind, reason] of Object.entries(reasons)) {
    const names = [...kinds].flatMap(([name, own]) => (own === kind ? name : []))
    const cause = `Not features, since ${reason}: ${someOf(names)}.`
    const remedy = { action: 'Use one that was known at the scan', setting: 'covariates' }
    const note = kind === 'copy' ? cause : message(cause, remedy)
    for (const name of names) barred.set(name, note)
  }
  return barred
}

/**
 * Groups the rows that have the same scans. Scans that very many patients share are taken for a
 * phantom, and ignored.
 */
function sameImages({ images = [], people }: Rows): number[][] {
  const sharing = (keys: readonly (string | undefined)[]): number[][] =>
    [...placesOf(keys)].flatMap(([key, rows]) => (key === undefined ? [] : [rows]))
  const maxPeople = Math.max(2, new Set(people).size / 4)
  return [
    ...sharing(images.map((image) => (image ? `${image.scans} ${image.mask}` : undefined))),
    ...sharing(images.map((image) => image?.scans)).filter(
      (rows) => new Set(rows.map((row) => people[row])).size <= maxPeople,
    ),
  ]
}

/**
 * The one check for leaks, which every route passes. It bars the features that would give the
 * outcome away, and makes one person of rows that are copies of each other.
 */
export function guardRows(rows: Rows): Guarded {
  const { names, columns, outcome, written } = rows
  const copies = outcome ? columns.filter(copiesOutcome(outcome, written)) : []
  const barred = barredColumns(
    rows,
    copies.filter(({ role }) => role === 'feature'),
  )
  const features = columns.filter(({ name, role }) => role === 'feature' && !barred.has(name))
  const people = mergeCopies(features, mergePeople(rows.people, sameImages(rows)))
  const merged = [...placesOf(people).values()].filter((own) =>
    own.some((row) => rows.people[row] !== people[row]),
  )
  const copiesNote = `Cases that have the same scans, or features far more alike than two patients' are, count as one patient and stay in one fold: ${someMerged(names, merged)}.`
  return {
    people,
    barred: new Set(barred.keys()),
    notes: [...new Set(barred.values()), ...(merged.length > 0 ? [copiesNote] : [])],
    problems: copies
      .filter(({ role }) => role === 'covariate')
      .map(({ name }) =>
        message(`The covariate "${name}" is a copy of the outcome.`, {
          action: 'Choose the covariates without it',
          setting: 'covariates',
        }),
      ),
  }
}
