import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import type { TrainingTable } from '../../contract/training-table'
import { matchPattern } from '../../engine/validation/fitting/arms'
import { isBookkeeping, type TableColumn } from '../table'
import { holdsDates, isIdentifier } from '../table/identifiers'
import type { JoinedTables } from '../table/join'
import { type Located, requireModelInput, strayWordIn } from './named-columns'

const leaveOut = { action: 'Leave the column out', setting: 'exclude' }

export interface FeatureColumns {
  readonly columns: readonly TableColumn[]
  /**
   * The columns that the user chose by their full name. They are features whatever they contain.
   */
  readonly vouched: ReadonlySet<TableColumn>
}

/** The columns that may be features. `taken` are those that another option names. */
export function featuresIn(
  { tables, ids, notes }: JoinedTables,
  taken: ReadonlySet<TableColumn>,
  { features, exclude }: TrainingTable,
): FeatureColumns {
  const all = tables.flatMap((table) => table.columns.map((column): Located => ({ table, column })))
  const matching = (patterns: readonly string[], setting: string): Set<Located> =>
    new Set(
      patterns.flatMap((pattern) => {
        const matches = all.filter(({ column }) => matchPattern(pattern, column.name) !== undefined)
        if (matches.length > 0) return matches
        throw new InputError(`${tables[0].path}: no column matches "${pattern}".`, {
          action: 'Check its spelling',
          setting,
        })
      }),
    )
  const [asked, excluded] = [matching(features, 'features'), matching(exclude, 'exclude')]
  const takenNames = new Set([...taken].map(({ name }) => name))
  const spelt = new Set(features.map((name) => name.toLowerCase()))
  const isVouched = ({ name }: TableColumn): boolean => spelt.has(name.toLowerCase())
  let offered = all.filter(
    (own) =>
      (features.length > 0 ? asked.has(own) : own.table === tables[0]) &&
      !excluded.has(own) &&
      !takenNames.has(own.column.name),
  )
  const setAside = (reason: string, fits: (own: Located) => boolean): void => {
    const unfit = new Set(offered.filter((own) => !isVouched(own.column) && fits(own)))
    const names = [...unfit].map(({ column }) => column.name)
    if (names.length > 0) notes.push(`Not features, since ${reason}: ${someOf(names, 8)}.`)
    offered = offered.filter((own) => !unfit.has(own))
  }
  setAside('they are diagnostics or row numbers', ({ column }) => isBookkeeping(column))
  // Feature values are written to the results, so identifiers must not be features.
  setAside(
    'they may identify a patient',
    ({ column }) => isIdentifier(column, ids.texts) || holdsDates(column),
  )
  // Keep a numeric column with a bad cell, so that it is refused with a message and not silently
  // dropped.
  setAside('they are not numeric', (own) => !own.column.numbers && strayWordIn(own) === undefined)

  const seen = new Set<string>()
  for (const { table, column } of offered) {
    if (seen.has(column.name)) {
      throw new InputError(
        `${table.path}: an earlier table also has a column "${column.name}". Rename one.`,
        leaveOut,
      )
    }
    seen.add(column.name)
  }
  const columns = offered.map((own) => requireModelInput(own, leaveOut))
  return { columns, vouched: new Set(columns.filter(isVouched)) }
}
