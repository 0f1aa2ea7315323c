import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import type { RawColumn } from './columns'
import { checkLimit } from './limits'
import { markShownBy } from './numbers'

interface Row {
  readonly cells: readonly string[]
  readonly number: number
  /** The place of its last cell that is not empty, counted from 1. */
  readonly extent: number
}

const sampledRows = 60

/** Takes off space, and the marks by which spreadsheets keep a cell as text: ="007" and '=A1. */
function clean(cell: string): string {
  const text = cell.trim()
  if (text[0] === "'" && /^'+[=+\-@]/.test(text)) return text.slice(1)
  return text[0] === '=' && /^="[^"]*"$/.test(text) ? text.slice(2, -1) : text
}

const filledIn = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length

/** The first row that spans the table. Titles and notes above it are narrower. */
function headerPlace(rows: readonly Row[]): number {
  const sample = rows.slice(0, sampledRows)
  const extents = sample.map(({ extent }) => extent).sort((a, b) => a - b)
  const usual = extents[Math.floor(extents.length * 0.75)]
  const indent = Math.min(
    ...sample.map(({ cells }) => cells.findIndex((cell) => cell.trim() !== '')).slice(-2),
  )
  const width = usual - indent
  const place = sample.findIndex((row) => {
    const filled = filledIn(row)
    return (row.extent >= usual && filled >= width / 2) || (filled >= 3 && filled > 0.6 * width)
  })
  return Math.max(place, 0)
}

const summaryWord = /^((grand )?totals?|sum|mean|average|median|sd):?$/i

/**
 * Drops what stands under a table: rows of totals, and notes, which are lone cells that are not
 * shaped like an id and come after an empty row or with no delimiter at all.
 */
function withoutFooter(body: readonly Row[], header: Row): readonly Row[] {
  const firstCell = ({ cells }: Row): string =>
    cells.find((cell) => cell.trim() !== '')?.trim() ?? ''
  if (filledIn(header) < 2) return body
  const last = body.findLastIndex((row) => filledIn(row) > 1 && !summaryWord.test(firstCell(row)))
  const start = body.findIndex((row, place) => {
    if (place <= last || last < 0) return false
    const apart = row.number > body[place - 1].number + 1 || row.cells.length === 1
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
  cells: readonly string[][],
): { columns: RawColumn[]; rowNumbers: number[]; notes: string[] } {
  const rows = cells
    .map((row, place) => ({
      cells: row,
      number: place + 1,
      extent: row.findLastIndex((cell) => cell.trim() !== '') + 1,
    }))
    .filter(({ extent }) => extent > 0)
  if (rows.length === 0) throw new InputError(`${path} is empty.`)
  const place = headerPlace(rows)
  const header = rows[place]
  const width = header.cells.length
  checkLimit(path, 'columns', width)
  checkLimit(path, 'cells', width * rows.length)
  if (header.cells.filter((cell) => markShownBy(cell.trim())).length > filledIn(header) / 2) {
    throw new InputError(
      `${path}, row ${header.number}: this should name the columns, but holds numbers. Add a row of names above the data.`,
    )
  }
  const isHeader = (row: Row): boolean =>
    row.extent === header.extent && row.cells.every((cell, at) => cell === (header.cells[at] ?? ''))
  const body = withoutFooter(
    rows.slice(place + 1).filter((row) => !isHeader(row)),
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
  const kept = new Set([header, ...body])
  const skipped = rows.filter((row) => !kept.has(row))
  if (skipped.length > 0)
    notes.push(`Skipped as a title, a note, a total or a second header: row ${numbersOf(skipped)}.`)
  const short = body.filter((row) => row.cells.length < header.extent)
  if (short.length > 0)
    notes.push(`Shorter than the header, so the last cells are missing: row ${numbersOf(short)}.`)

  const columns = namesOf(header, notes).map((name) => ({
    name,
    texts: new Array<string>(body.length),
  }))
  body.forEach((row, at) => {
    for (let column = 0; column < width; column++)
      columns[column].texts[at] = clean(row.cells[column] ?? '')
  })
  return {
    columns: columns.filter(
      ({ texts }, at) => header.cells[at].trim() !== '' || texts.some((text) => text !== ''),
    ),
    rowNumbers: body.map(({ number }) => number),
    notes,
  }
}
