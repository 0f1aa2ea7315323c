import { InputError } from '../../contract/errors'
import { type Note, someOf } from '../../contract/messages'
import type { TableOptions } from '../../contract/tables'
import { columnsHolding, joinIds, requireIds, rowNamesOf } from './ids'
import { readTable } from './read'
import { findColumn, requireColumn, type Table, type TableColumn, withLazyTexts } from './table'

export interface JoinSettings {
  readonly reading: TableOptions
  readonly id?: string
  readonly joinPaths: readonly string[]
  readonly joinId?: string
}

export interface JoinedTables {
  /** Every table has the rows of the first table. The joined tables have no id column. */
  readonly tables: readonly Table[]
  readonly ids: TableColumn
  readonly notes: Note[]
}

const chooseJoinId = { action: 'Name its column of ids', setting: 'joinId' }

function joinColumnOf(table: Table, ids: TableColumn, joinId?: string): TableColumn {
  const named = findColumn(table, joinId ?? ids.name, ids.name)
  const holders = named ? [named] : columnsHolding(table, new Set(ids.texts))
  if (holders.length === 1) return holders[0]
  throw new InputError(
    `${table.path} has no column "${joinId ?? ids.name}" to join by.`,
    chooseJoinId,
  )
}

/** A table with its rows in the order of `ids`. A row that it lacks is empty. */
function aligned(table: Table, column: TableColumn, ids: readonly string[]): Table {
  const own = requireIds(table, column)
  const wanted = new Set(ids)
  const { matched, absent, unmatched, repeated, nearMisses } = joinIds(own, [...wanted])
  const ambiguous = repeated.filter((id) => wanted.has(id))
  if (ambiguous.length > 0) {
    throw new InputError(
      `${table.path} has more than one row for ${someOf(ambiguous)}. A joined table needs one row for each id.`,
    )
  }
  const hint = nearMisses
    .slice(0, 1)
    .map(({ id, known }) => ` Ids must match exactly, and "${id}" is not "${known}".`)
    .join()
  if (matched === 0) {
    throw new InputError(
      `${table.path}: no id in "${column.name}" is in the first table.${hint}`,
      chooseJoinId,
    )
  }
  const listed = (what: string, some: readonly string[]): string =>
    some.length > 0 ? ` ${what}: ${someOf(some)}.` : ''
  const rowOf = new Map(own.map((id, row) => [id, row]))
  const rows = ids.map((id) => rowOf.get(id) ?? -1)
  return {
    ...table,
    rowCount: rows.length,
    rowNumbers: rows.map((row) => table.rowNumbers[row] ?? 0),
    columns: table.columns
      .filter((other) => other !== column)
      .map((other) => {
        const { name, type, numbers } = other
        return withLazyTexts(
          { name, type, numbers: numbers && Float64Array.from(rows, (row) => numbers[row] ?? NaN) },
          () => rows.map((row) => other.texts[row] ?? ''),
        )
      }),
    notes: [
      ...table.notes,
      `Joined ${matched} ids from ${table.path} by its column "${column.name}".${listed('Not in it', absent)}${listed('Only in it', unmatched)}${hint}`,
    ],
  }
}

/** Reads a table and those that are joined to it by id. `usualId` is tried where none is named. */
export async function readJoined(
  path: string,
  { reading, id, joinPaths, joinId }: JoinSettings,
  usualId?: string,
): Promise<JoinedTables> {
  const first = await readTable(path, reading)
  const ids = id === undefined ? rowNamesOf(first, usualId) : requireColumn(first, id)
  if (joinPaths.length > 0 && !first.columns.includes(ids)) {
    throw new InputError(`${path} has no column that is recognised as ids, which a join needs.`, {
      action: 'Name it',
      setting: 'id',
    })
  }
  const tables = [first]
  for (const otherPath of joinPaths) {
    const other = await readTable(otherPath, { decimal: reading.decimal })
    tables.push(aligned(other, joinColumnOf(other, ids, joinId), requireIds(first, ids)))
  }
  return { tables, ids, notes: tables.flatMap(({ notes }) => notes) }
}

/** Merges the tables. If a column name is repeated, the first column is kept. */
export function flattened({ tables, notes }: JoinedTables): Table {
  const [first, ...others] = tables
  const columns = [...first.columns]
  for (const other of others) {
    const taken = new Set(columns.map(({ name }) => name.toLowerCase()))
    columns.push(...other.columns.filter(({ name }) => !taken.has(name.toLowerCase())))
  }
  return { ...first, columns, notes }
}
