import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { inOneSpelling } from '../../engine/cohort/categories'
import { isDate } from '../../engine/cohort/dates'
import { listOf } from '../../engine/learning/vectors'
import { isMissingNumber, missingAmong } from './missing'
import { areLongCodes, type DecimalMark, markShownBy, parseNumber } from './numbers'
import type { MarkEvidence, RawColumn } from './raw-column'
import { RUN_LENGTH } from './sheet'
import { type Table, type TableColumn, withLazyTexts } from './table'

export interface Typing {
  readonly path: string
  readonly decimal?: DecimalMark
  /**
   * Semicolons separate the cells in countries with a decimal comma, so 1.234 may mean a thousand.
   */
  readonly semicolons: boolean
}

/** A column with more distinct words than this is free text. */
const maxCategories = 30
const maxJudged = 2000

/** A code with leading zeros, or a censored time as BraTS writes it. Neither is a typing error. */
const expectedAmongNumbers = /^\d+$|^alive ?\(/i

/** Calls `read` for each column and run of rows, until it returns false for that column. */
function readInRuns(
  raw: readonly RawColumn[],
  read: (index: number, first: number) => boolean,
): void {
  const rowCount = raw.at(0)?.rowCount ?? 0
  let open = [...raw.keys()]
  for (let first = 0; first < rowCount && open.length > 0; first += RUN_LENGTH)
    open = open.filter((index) => read(index, first))
}

function markEvidenceIn(raw: readonly RawColumn[]): MarkEvidence[] {
  const evidence = raw.map((): MarkEvidence => ({}))
  readInRuns(raw, (index, first) => raw[index].readMarks(first, evidence[index]))
  return evidence
}

/** Null for a column in which a cell is neither a number nor missing. */
function numbersOf(
  raw: readonly RawColumn[],
  marks: readonly DecimalMark[],
): (Float64Array | null)[] {
  const columns = raw.map(({ rowCount }): Float64Array | null => new Float64Array(rowCount))
  readInRuns(raw, (index, first) => {
    const numbers = columns[index]
    if (numbers && raw[index].readNumbers(first, marks[index], numbers)) return true
    columns[index] = null
    return false
  })
  return columns
}

function refuseAmbiguousMark(column: RawColumn, open: string, { path, semicolons }: Typing): void {
  if (open.includes(',') || (semicolons && column.texts.some((text) => /^\d{1,3}$/.test(text)))) {
    throw new InputError(
      `${path}: "${open}" in column "${column.name}" could be a decimal or a number of thousands. Save the table without thousands separators and with decimal points.`,
      { action: 'Read the point as the decimal mark', setting: 'decimal', value: 'point' },
      { action: 'Read the comma as the decimal mark', setting: 'decimal', value: 'comma' },
    )
  }
}

/** The first non-numeric cell, if at most a quarter of the cells are non-numeric. */
function strayAmongNumbers(texts: readonly string[], mark: DecimalMark): string | undefined {
  const strays: string[] = []
  let present = 0
  for (const text of texts) {
    if (isMissingNumber(text)) continue
    present++
    if (Number.isNaN(parseNumber(text, mark)) && !expectedAmongNumbers.test(text)) strays.push(text)
    if (strays.length > texts.length / 4) return undefined
  }
  return strays.length <= present / 4 ? strays.at(0) : undefined
}

function wordsColumn({ name, texts }: RawColumn): TableColumn {
  const isMissing = missingAmong(texts)
  // The first few different texts are judged once, however many rows have them.
  const judged = new Map<string, boolean>()
  let [present, dates] = [0, 0]
  for (const text of texts) {
    let holdsDate = judged.get(text)
    if (holdsDate === undefined) {
      if (isMissing(text)) continue
      holdsDate = isDate(text)
      if (judged.size < maxJudged) judged.set(text, holdsDate)
    }
    present++
    dates += Number(holdsDate)
    // The other rows cannot make this a column of categories or of dates.
    if (judged.size > maxCategories && present - dates > texts.length / 2) break
  }
  const distinct = judged.size
  if (distinct === 0) return { name, type: 'empty', texts, numbers: null }
  if (dates > present / 2) return { name, type: 'date', texts, numbers: null }
  const few = distinct <= maxCategories && (distinct < present || distinct <= 3)
  return { name, type: few ? 'category' : 'text', texts, numbers: null }
}

const readAsText = (reason: string, columns: readonly string[]): string[] =>
  columns.length > 0 ? [`Read as text, since ${reason}: ${someOf(columns)}.`] : []

/**
 * Infers each column's type. A column uses the decimal mark that its cells prove, or else the mark
 * of the other columns.
 */
export function typeColumns(
  raw: readonly RawColumn[],
  typing: Typing,
): Pick<Table, 'columns' | 'numberOf' | 'notes'> {
  const evidence = markEvidenceIn(raw)
  const proven = evidence.map((own) => own.proven)
  const votes = (mark: DecimalMark): number => proven.filter((vote) => vote === mark).length
  const lead = votes('comma') - votes('point')
  const tableMark = typing.decimal ?? (lead === 0 ? undefined : lead > 0 ? 'comma' : 'point')
  const marks = proven.map((mark) => mark ?? tableMark ?? 'point')
  const parsed = numbersOf(raw, marks)
  const mixedColumns: string[] = []
  const codeColumns: string[] = []
  const columns = raw.map((column, index): TableColumn => {
    const known = proven[index] ?? tableMark
    const [mark, numbers] = [marks[index], parsed[index]]
    if (numbers && areLongCodes(numbers, (row) => column.textAt(row))) {
      codeColumns.push(column.name)
      return wordsColumn(column)
    }
    if (numbers?.some((value) => !Number.isNaN(value))) {
      const { open } = evidence[index]
      if (!known && open !== undefined) refuseAmbiguousMark(column, open, typing)
      return withLazyTexts({ name: column.name, type: 'number', numbers }, () => column.texts)
    }
    const stray = strayAmongNumbers(column.texts, mark)
    if (stray !== undefined) mixedColumns.push(`${column.name} ("${stray.slice(0, 30)}")`)
    return wordsColumn(column)
  })
  return {
    columns,
    numberOf: (text) => {
      const shown = markShownBy(text)
      const mark = shown === 'point' || shown === 'comma' ? shown : (tableMark ?? 'point')
      return parseNumber(text.replace(/^0+(?=\d)/, ''), mark)
    },
    notes: [
      ...readAsText('not all their cells are numbers', mixedColumns),
      ...readAsText('their whole numbers are too long to be anything but codes', codeColumns),
    ],
  }
}

/** A column's cells as categories, null where missing. Spellings of one value are one category. */
export function categoriesOf(column: TableColumn): (string | null)[] {
  const { numbers } = column
  if (numbers) return Array.from(numbers, (value) => (Number.isNaN(value) ? null : String(value)))
  const { texts } = column
  const isMissing = missingAmong([...new Set(texts)])
  return inOneSpelling(texts.map((text) => (isMissing(text) ? null : text)))
}

/** A column's cells as numbers or categories, null where missing. */
export function valuesOf(column: TableColumn): readonly (number | string | null)[] {
  if (!column.numbers) return categoriesOf(column)
  return listOf(column.numbers).map((value) => (Number.isNaN(value) ? null : value))
}
