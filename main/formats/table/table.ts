import { InputError } from '../../contract/errors'
import { type Note, type Remedy, someOf } from '../../contract/messages'
import type { ColumnType } from '../../contract/tables'

export interface TableColumn {
  readonly name: string
  readonly type: ColumnType
  /**
   * The cells as they were written, without surrounding space. Ids and paths come from here. For
   * numbers they are made on first use, which takes far longer than reading the numbers did.
   */
  readonly texts: readonly string[]
  /** For a column of numbers, with NaN where one is missing. */
  readonly numbers: Float64Array | null
}

/** A column whose texts are made when they are first read. */
export function withLazyTexts(
  { name, type, numbers }: Omit<TableColumn, 'texts'>,
  makeTexts: () => readonly string[],
): TableColumn {
  let texts: readonly string[] | undefined
  return {
    name,
    type,
    numbers,
    get texts() {
      return (texts ??= makeTexts())
    },
  }
}

export interface Table {
  readonly path: string
  readonly columns: readonly TableColumn[]
  readonly rowCount: number
  /** Each row's number as a spreadsheet shows it, for messages. */
  readonly rowNumbers: readonly number[]
  /** Reads a cell with the decimal mark of this table; NaN if it is no number. */
  readonly numberOf: (text: string) => number
  /** What the reader skipped or was unsure of. Pass these on to the user. */
  readonly notes: readonly Note[]
}

/** Stands for a byte that is not UTF-8. */
export const replacementCharacter = '\ufffd'

/** A name without its case, spaces and punctuation: `Patient ID` and `patient_id` are the same. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_.\-()[\]]+/g, '')
}

/** The column with the first of these names that the table has, whatever its case and spacing. */
export function findColumn(table: Table, ...names: string[]): TableColumn | undefined {
  for (const name of names) {
    const exact = table.columns.find((column) => column.name === name)
    if (exact) return exact
    const plain = plainName(name)
    const alike = table.columns.filter((column) => plainName(column.name) === plain)
    if (alike.length > 1) {
      const found = someOf(alike.map((column) => `"${column.name}"`))
      throw new InputError(
        `${table.path}: "${name}" could be any of the columns ${found}. Rename all but one.`,
      )
    }
    if (alike.length === 1) return alike[0]
  }
  return undefined
}

export function requireColumn(table: Table, name: string, ...remedies: Remedy[]): TableColumn {
  const column = findColumn(table, name)
  if (column && findColumn(table, `${column.name} #2`)) {
    throw new InputError(
      `${table.path} has more than one column named "${column.name}". Rename all but one.`,
    )
  }
  if (column) return column
  const names = someOf(
    table.columns
      .filter((candidate) => !isBookkeeping(candidate))
      .map((candidate) => candidate.name),
    20,
  )
  throw new InputError(
    `${table.path} has no column "${name}". Its columns are: ${names}.`,
    ...remedies,
  )
}

/** PyRadiomics' diagnostics, and the row numbers that pandas, R and a run's features.csv hold: never features. */
export function isBookkeeping({ name }: TableColumn): boolean {
  return /^(diagnostics_|general_info_|unnamed:? \d+$|row$)/i.test(name)
}
