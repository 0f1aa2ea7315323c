import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { inOneSpelling } from '../../engine/cohort/categories'
import { isDate } from '../../engine/cohort/dates'
import { isMissingNumber, missingAmong } from './missing'
import { type DecimalMark, markShownBy, parseNumber } from './numbers'
import { type Table, type TableColumn } from './table'

export interface RawColumn {
  readonly name: string
  readonly texts: readonly string[]
}

export interface Typing {
  readonly path: string
  readonly decimal?: DecimalMark
  /** Semicolons part the cells where the comma is the decimal mark, so 1.234 may be a thousand. */
  readonly semicolons: boolean
}

/** A column with more distinct words than this is free text. */
const mostCategories = 30

/** A code with leading zeros, or a censored time as BraTS writes it: neither is a slip. */
const expectedAmongNumbers = /^\d+$|^alive ?\(/i

function provenMark(texts: readonly string[]): DecimalMark | undefined {
  for (const text of texts) {
    const mark = markShownBy(text)
    if (mark === 'point' || mark === 'comma') return mark
  }
  return undefined
}

/** A row's cells lie together in memory, so all columns are read for a few rows before the next few. */
const rowsAtOnce = 32

function readNumbers(
  texts: readonly string[],
  mark: DecimalMark,
  first: number,
  numbers: Float64Array,
): boolean {
  for (let row = first; row < Math.min(first + rowsAtOnce, texts.length); row++) {
    numbers[row] = parseNumber(texts[row], mark)
    if (Number.isNaN(numbers[row]) && !isMissingNumber(texts[row])) return false
  }
  return true
}

/** Null for a column in which a cell is neither a number nor missing. */
function numbersOf(
  raw: readonly RawColumn[],
  marks: readonly DecimalMark[],
): (Float64Array | null)[] {
  const columns = raw.map(({ texts }): Float64Array | null => new Float64Array(texts.length))
  for (let first = 0; first < (raw.at(0)?.texts.length ?? 0); first += rowsAtOnce)
    columns.forEach((numbers, j) => {
      if (numbers && !readNumbers(raw[j].texts, marks[j], first, numbers)) columns[j] = null
    })
  return columns
}

function refuseOpenMark({ name, texts }: RawColumn, { path, semicolons }: Typing): void {
  const open = texts.find((text) => markShownBy(text) === 'either')
  if (open === undefined) return
  if (open.includes(',') || (semicolons && texts.some((text) => /^\d{1,3}$/.test(text)))) {
    throw new InputError(
      `${path}: "${open}" in column "${name}" could be a decimal or a number of thousands. Save the table without thousands separators and with decimal points.`,
      { action: 'Read the point as the decimal mark', setting: 'decimal', value: 'point' },
      { action: 'Read the comma as the decimal mark', setting: 'decimal', value: 'comma' },
    )
  }
}

function wordsColumn({ name, texts }: RawColumn): TableColumn {
  const isMissing = missingAmong(texts)
  const present = texts.filter((text) => !isMissing(text))
  const distinct = new Set(present)
  if (distinct.size === 0) return { name, type: 'empty', texts, numbers: null }
  if (present.filter(isDate).length > present.length / 2)
    return { name, type: 'date', texts, numbers: null }
  const few =
    distinct.size <= mostCategories && (distinct.size < present.length || distinct.size <= 3)
  return { name, type: few ? 'category' : 'text', texts, numbers: null }
}

/** Types each column. Its decimal mark is the one that it proves, or else the one that others do. */
export function typeColumns(
  raw: readonly RawColumn[],
  typing: Typing,
): Pick<Table, 'columns' | 'numberOf' | 'notes'> {
  const proven = raw.map(({ texts }) => provenMark(texts))
  const votes = (mark: DecimalMark): number => proven.filter((vote) => vote === mark).length
  const lead = votes('comma') - votes('point')
  const tableMark = typing.decimal ?? (lead === 0 ? undefined : lead > 0 ? 'comma' : 'point')
  const marks = proven.map((mark) => mark ?? tableMark ?? 'point')
  const parsed = numbersOf(raw, marks)
  const spoilt: string[] = []
  const columns = raw.map((column, index): TableColumn => {
    const known = proven[index] ?? tableMark
    const [mark, numbers] = [marks[index], parsed[index]]
    if (numbers?.some((value) => !Number.isNaN(value))) {
      if (!known) refuseOpenMark(column, typing)
      return { ...column, type: 'number', numbers }
    }
    const present = column.texts.filter((text) => !isMissingNumber(text))
    const strays = present.filter(
      (text) => Number.isNaN(parseNumber(text, mark)) && !expectedAmongNumbers.test(text),
    )
    if (strays.length > 0 && strays.length <= present.length / 4) {
      spoilt.push(`${column.name} ("${strays[0].slice(0, 30)}")`)
    }
    return wordsColumn(column)
  })
  return {
    columns,
    numberOf: (text) => {
      const shown = markShownBy(text)
      const mark = shown === 'point' || shown === 'comma' ? shown : (tableMark ?? 'point')
      return parseNumber(text.replace(/^0+(?=\d)/, ''), mark)
    },
    notes:
      spoilt.length > 0
        ? [`Read as text, since not all their cells are numbers: ${someOf(spoilt)}.`]
        : [],
  }
}

/** A column's cells as categories, null where missing. Spellings of one value are one category. */
export function categoriesOf({ texts, numbers }: TableColumn): (string | null)[] {
  if (numbers) return Array.from(numbers, (value) => (Number.isNaN(value) ? null : String(value)))
  const isMissing = missingAmong([...new Set(texts)])
  return inOneSpelling(texts.map((text) => (isMissing(text) ? null : text)))
}

/** A column's cells as numbers or categories, null where missing. */
export function valuesOf(column: TableColumn): readonly (number | string | null)[] {
  if (!column.numbers) return categoriesOf(column)
  return Array.from(column.numbers, (value) => (Number.isNaN(value) ? null : value))
}
