import { InputError } from '../../contract/errors'
import type { TrainingTable } from '../../contract/training-table'
import type { Column } from '../../engine/learning/dataset'
import { matchPattern } from '../../engine/validation/fitting/arms'
import { followUp } from '../../engine/validation/outcome-copies'
import { isBookkeeping, someOf } from '../table'
import { holdsDates, isIdentifier } from '../table/identifiers'
import { columnAt, strayWordIn } from './columns'
import type { JoinedTables, Located } from './joined'

/** Call this last, when every other option has named its columns. */
export function featuresIn(
  tables: JoinedTables,
  { features, exclude, target }: TrainingTable,
): Column[] {
  const all = tables.sources.flatMap((source) =>
    source.table.columns.map((column): Located => ({ ...source, column })),
  )
  const matching = (patterns: readonly string[], option: string): Set<Located> =>
    new Set(
      patterns.flatMap((pattern) => {
        const matches = all.filter(({ column }) => matchPattern(pattern, column.name) !== undefined)
        if (matches.length > 0) return matches
        throw new InputError(
          `${tables.first.path}: no column matches "${pattern}" of ${option}. Check its spelling.`,
        )
      }),
    )
  const [asked, excluded] = [matching(features, '--features'), matching(exclude, '--exclude')]
  const namedNames = new Set([...tables.named].map(({ name }) => name))
  const unnamed = all.filter(
    (own) =>
      (features.length > 0 ? asked.has(own) : own.table === tables.first) &&
      !excluded.has(own) &&
      !namedNames.has(own.column.name),
  )
  // A column of words is a feature only where it is asked for by its whole name.
  const spelt = new Set(features.map((name) => name.toLowerCase()))
  // A feature's values are written to the results.
  const mayIdentify = ({ column }: Located): boolean =>
    !spelt.has(column.name.toLowerCase()) &&
    (isIdentifier(column, tables.ids) || holdsDates(column))
  const withheld = new Set(unnamed.filter(mayIdentify))
  if (withheld.size > 0) {
    tables.notes.push(
      `Not features, since they may identify a patient: ${someOf([...withheld].map(({ column }) => column.name))}.`,
    )
  }
  const offered = unnamed.filter((own) => !withheld.has(own))
  // One with a spoilt cell is taken, and so refused, rather than lost unnoticed.
  const isNumeric = (own: Located): boolean =>
    own.column.numbers !== null || strayWordIn(own) !== undefined
  const isTaken = (own: Located): boolean =>
    spelt.has(own.column.name.toLowerCase()) || (!isBookkeeping(own.column) && isNumeric(own))
  const isFollowUp = ({ column: { name } }: Located): boolean =>
    !target && followUp.test(name) && !spelt.has(name.toLowerCase())
  const taken = offered.filter((own) => isTaken(own) && !isFollowUp(own))
  const later = offered
    .filter((own) => isTaken(own) && isFollowUp(own))
    .map(({ column }) => column.name)
  if (later.length > 0) {
    tables.notes.push(
      `Not features, since their names speak of follow-up: ${someOf(later)}. If one was known at the scan, give it with --covariates.`,
    )
  }
  const seen = new Set<string>()
  for (const { table, column } of taken) {
    if (seen.has(column.name)) {
      throw new InputError(
        `${table.path}: an earlier table also has a column "${column.name}". Rename one, or give --exclude.`,
      )
    }
    seen.add(column.name)
  }
  const left = offered.filter((own) => !isTaken(own)).map(({ column }) => column)
  const words = left.filter((column) => !isBookkeeping(column)).map(({ name }) => name)
  if (words.length > 0)
    tables.notes.push(`Not features, since they are not numeric: ${someOf(words)}.`)
  if (left.length > words.length) {
    tables.notes.push(
      `Not features, since they are diagnostics or row numbers: ${left.length - words.length} columns.`,
    )
  }
  return taken.map((own) => columnAt(own, 'feature'))
}
