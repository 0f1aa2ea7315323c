import { InputError } from '../../contract/errors'
import { writeAtomically } from '../write-atomically'
import { markShownBy } from './numbers'

/** Null, undefined and NaN are written as an empty cell. */
export type Cell = string | number | null | undefined

export interface Rows {
  readonly header: readonly string[]
  /** A generator keeps a large CSV file out of memory. */
  readonly rows: Iterable<ArrayLike<Cell>>
}

const maxWorkbookColumns = 16_384

/** A spreadsheet would run text that starts like a formula; after an apostrophe it stays text. */
function escapeFormula(text: string): string {
  const risky = /^(\s*'*[=+\-@]|[\t\r])/.test(text)
  return risky && !/^[+-]?\d*$/.test(text) && !markShownBy(text) ? `'${text}` : text
}

function delimitedCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : ''
  const text = escapeFormula(cell)
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

/** One line with its line break. Numbers keep every digit. */
export function csvLine(cells: ArrayLike<Cell>, delimiter = ','): string {
  return `${Array.from(cells, delimitedCell).join(delimiter)}\n`
}

function* linesOf({ header, rows }: Rows, delimiter: string): Generator<string> {
  let chunk = csvLine(header, delimiter)
  for (const row of rows) {
    chunk += csvLine(row, delimiter)
    if (chunk.length < 1 << 16) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}

export function csvText(table: Rows): string {
  return [...linesOf(table, ',')].join('')
}

async function workbookOf(path: string, { header, rows }: Rows): Promise<Buffer> {
  if (header.length > maxWorkbookColumns) {
    throw new InputError(
      `${path}: a workbook holds at most 16,384 columns, and this table has ${header.length}. Save it as CSV.`,
    )
  }
  const { default: writeExcelFile } = await import('write-excel-file/node')
  // Strings are stored as strings, never as formulas, so they need no guard.
  const cellOf = (cell: Cell): string | number | null => {
    if (typeof cell !== 'string') return Number.isFinite(cell) ? Number(cell) : null
    // The library uses strings as object keys, so a cell such as "constructor" would corrupt the
    // workbook.
    return cell in Object.prototype ? `${cell} ` : cell
  }
  const data = [
    header.map((name) => ({ value: cellOf(name) ?? '', fontWeight: 'bold' as const })),
    ...Array.from(rows, (row) => Array.from(row, cellOf)),
  ]
  return writeExcelFile(data, { stickyRowsCount: 1 }).toBuffer()
}

/** Writes XLSX, TSV or CSV, by the extension. */
export async function writeTable(path: string, table: Rows): Promise<void> {
  const contents = /\.xlsx$/i.test(path)
    ? await workbookOf(path, table)
    : linesOf(table, /\.tsv$/i.test(path) ? '\t' : ',')
  await writeAtomically(path, contents)
}
