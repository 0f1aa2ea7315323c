import { InputError } from '../../contract/errors'
import { rowId } from '../../contract/training-table'
import { findColumn, isBookkeeping, someOf, type Table, type TableColumn } from '../table'

const idName = /(^|[^a-z])(id|no|nr|code|mrn)$|(patient|subject|case|sample)([^a-z]?(id|number))?$/i
/** A column of words with more different ones than this may name patients. */
const mostLevels = 8

export const mayBeId = ({ name, numbers, texts }: TableColumn): boolean =>
  idName.test(name) || /[a-z]I[Dd]$/.test(name) || (!numbers && new Set(texts).size > mostLevels)

export function rowNumbersOf(table: Table): TableColumn {
  return { name: rowId, type: 'text', texts: table.rowNumbers.map(String), numbers: null }
}

/** Numbers the rows only where nothing could be an id, since a patient's rows would otherwise span folds. */
export function withRowIds(table: Table): Table {
  if (findColumn(table, rowId)) return table
  const likely = table.columns.filter((column) => !isBookkeeping(column) && mayBeId(column))
  if (likely.length > 0) {
    throw new InputError(
      `${table.path}: say which column names each row, with --id. It may be: ${someOf(likely.map(({ name }) => name))}.`,
    )
  }
  return {
    ...table,
    columns: [...table.columns, rowNumbersOf(table)],
    notes: [
      ...table.notes,
      'With no --id, each row is taken to be another patient, and is named by its number.',
    ],
  }
}
