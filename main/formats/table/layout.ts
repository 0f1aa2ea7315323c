import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { checkLimit } from './limits'
import { markShownBy } from './numbers'
import { clean, RawColumn } from './raw-column'
import type { Sheet } from './sheet'

/** A row of a sheet. Few rows are ever read whole: a header, a title or a total. */
class Row {
  /** As a spreadsheet shows it. */
  readonly number: number
  readonly length: number
  /** The place of its last cell that is not empty, counted from 1. */
  readonly extent: number
  private madeCells: readonly string[] | undefined

  constructor(
    private readonly sheet: Sheet,
    readonly place: number,
  ) {
    this.number = place + 1
    let extent = (this.length = sheet.lengthOf(place))
    while (extent > 0 && sheet.isBlank(place, extent - 1)) extent--
    this.extent = extent
  }

  get cells(): readonly string[] {
    return (this.madeCells ??= Array.from({ length: this.length }, (_, column) =>
      this.cell(column),
    ))
  }

  /** The number of empty cells before its first that is not. */
  get indent(): number {
    let column = 0
    while (column < this.extent && this.sheet.isBlank(this.place, column)) column++
    return column
  }

  cell(column: number): string {
    return this.sheet.textAt(this.place, column)
  }

  repeats(other: Row): boolean {
    if (this.extent !== other.extent) return false
    for (let column = 0; column < this.length; column++)
      if (!this.sheet.agree(this.place, other.place, column)) return false
    return true
  }
}

const sampledRows = 60

const filledIn = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length

/** The first row that spans the table. Titles and notes above it are narrower. */
function headerPlace(rows: readonly Row[]): number {
  const sample = rows.slice(0, sampledRows)
  const extents = sample.map(({ extent }) => extent).sort((a, b) => a - b)
  const usual = extents[Math.floor(extents.length * 0.75)]
  const indent = Math.min(...sample.slice(-2).map((row) => row.indent))
  const width = usual - indent
  const place = sample.findIndex((row) => {
    const filled = filledIn(row)
    return (row.extent >= usual && filled >= width / 2) || (filled >= 3 && filled > 0.6 * width)
  })
  return Math.max(place, 0)
}

const summaryWord = /^((grand )?totals?|sum|mean|average|median|sd):?$/i

/**
 * Drops the rows of totals and notes under a table. A note is a single cell that does not look like
 * an id, and follows an empty row or has no delimiter.
 */
function withoutFooter(body: readonly Row[], header: Row): readonly Row[] {
  const firstCell = (row: Row): string => row.cell(row.indent).trim()
  if (filledIn(header) < 2) return body
  const last = body.findLastIndex((row) => filledIn(row) > 1 && !summaryWord.test(firstCell(row)))
  const start = body.findIndex((row, place) => {
    if (place <= last || last < 0) return false
    const apart = row.number > body[place - 1].number + 1 || row.length === 1
    return summaryWord.test(firstCell(row)) || (apart && /\s|^[^\p{L}\d]+$/u.test(firstCell(row)))
  })
  return start < 0 ? body : body.slice(0, start)
}

function namesOf({ cells }: Row, notes: string[]): string[] {
  const taken = new Set<string>()
  const lastCopy = new Map<string, number>()
  const names = cells.map((cell, place) => {
    const written = clean(cell).replace(/\s+/g, ' ') || `Unnamed ${place + 1}`
    let name = written
    while (taken.has(name)) {
      lastCopy.set(written, (lastCopy.get(written) ?? 1) + 1)
      name = `${written} #${lastCopy.get(written)}`
    }
    taken.add(name)
    return name
  })
  if (lastCopy.size > 0)
    notes.push(`Columns that share a name were numbered: ${someOf([...lastCopy.keys()])}.`)
  return names
}

/** Finds the header and the rows among the cells of a sheet, and turns them into columns. */
export function layOut(
  path: string,
  sheet: Sheet,
): { columns: RawColumn[]; rowNumbers: number[]; notes: string[] } {
  const rows: Row[] = []
  for (let place = 0; place < sheet.rowCount; place++) {
    const row = new Row(sheet, place)
    if (row.extent > 0) rows.push(row)
  }
  if (rows.length === 0) throw new InputError(`${path} is empty.`)
  const place = headerPlace(rows)
  const header = rows[place]
  const width = header.length
  checkLimit(path, 'columns', width)
  checkLimit(path, 'cells', width * rows.length)
  if (header.cells.filter((cell) => markShownBy(cell.trim())).length > filledIn(header) / 2) {
    throw new InputError(
      `${path}, row ${header.number}: this should name the columns, but holds numbers. Add a row of names above the data.`,
    )
  }
  const body = withoutFooter(
    rows.slice(place + 1).filter((row) => !row.repeats(header)),
    header,
  )
  if (body.length === 0) throw new InputError(`${path} has no rows below its header.`)
  const long = body.find(({ extent }) => extent > width)
  if (long) {
    throw new InputError(
      `${path}, row ${long.number}: there are ${long.extent} cells, but the header in row ${header.number} names ${width}. Name every column, and put quotation marks round a cell that holds the separator.`,
    )
  }

  const notes: string[] = []
  const numbersOf = (some: readonly Row[]): string =>
    someOf(some.map(({ number }) => String(number)))
  const isKept = new Uint8Array(sheet.rowCount)
  for (const row of body) isKept[row.place] = 1
  const skipped = rows.filter((row) => row !== header && !isKept[row.place])
  if (skipped.length > 0)
    notes.push(`Skipped as a title, a note, a total or a second header: row ${numbersOf(skipped)}.`)
  const short = body.filter((row) => row.length < header.extent)
  if (short.length > 0)
    notes.push(`Shorter than the header, so the last cells are missing: row ${numbersOf(short)}.`)

  const places = new Int32Array(body.map((row) => row.place))
  const columns = namesOf(header, notes).map(
    (name, column) => new RawColumn(name, sheet, places, column),
  )
  return {
    columns: columns.filter(
      (column, at) => header.cell(at).trim() !== '' || column.texts.some((text) => text !== ''),
    ),
    rowNumbers: body.map(({ number }) => number),
    notes,
  }
}
