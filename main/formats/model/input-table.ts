import type { Application } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import {
  findColumn,
  isBookkeeping,
  readTable,
  requireColumn,
  type Table,
  type TableColumn,
} from '../table'
import { alignedNumbers } from '../training-table/columns'
import { JoinedTables } from '../training-table/joined'
import { rowNumbersOf } from '../training-table/row-ids'
import type { ModelFile } from './schema'

const usualIds = [
  'sample',
  'patient',
  'patient id',
  'id',
  'subject id',
  'case id',
  'subject',
  'case',
]

/** Where the table has only numbers to offer, its rows are named by their place. */
function idColumnOf(table: Table, { id, vote }: ModelFile['rows']): TableColumn {
  const first = table.columns.find((column) => !isBookkeeping(column))
  const likeId = first && (first.numbers === null || /id$/i.test(first.name))
  const column = findColumn(table, id, ...usualIds) ?? (likeId ? first : undefined)
  if (column) return column
  if (!vote) return rowNumbersOf(table)
  throw new InputError(
    `${table.path} has no "${id}" to say which rows vote together. Name that column with --id.`,
  )
}

/** A table of new patients, with the columns that it lacks taken from any that are joined to it. */
export async function readInputTable(
  path: string,
  trained: ModelFile['rows'],
  { reading, id, joinPaths, joinId }: Application,
): Promise<{ table: Table; ids: TableColumn }> {
  const table = await readTable(path, reading)
  const ids = id ? requireColumn(table, id) : idColumnOf(table, trained)
  if (joinPaths.length === 0) return { table, ids }
  const joined = new JoinedTables(table, ids.name)
  const columns = [...table.columns]
  for (const other of joinPaths)
    joined.join(await readTable(other, { decimal: reading.decimal }), [
      joinId ?? ids.name,
      ids.name,
    ])
  for (const { table: other, rows } of joined.sources.slice(1)) {
    const taken = new Set(columns.map(({ name }) => name.toLowerCase()))
    for (const { texts, numbers, ...column } of other.columns) {
      if (taken.has(column.name.toLowerCase())) continue
      const aligned = rows.map((row) => (row < 0 ? '' : texts[row]))
      columns.push({ ...column, texts: aligned, numbers: numbers && alignedNumbers(numbers, rows) })
    }
  }
  return { table: { ...table, columns, notes: joined.notes }, ids }
}
