import { InputError } from '../../contract/errors'
import { message, type Remedy } from '../../contract/messages'
import type { Question, SurvivalColumns, TimeUnit } from '../../contract/tables'
import { isDate, parseDate, possibleOrders } from '../../engine/cohort/dates'
import { meaningOfWord } from './events'
import { isMissingNumber } from './missing'
import { requireColumn, type Table, type TableColumn } from './table'

export const chooseUnit: Remedy = { action: 'Choose the unit of the times', setting: 'unit' }

export interface Time {
  readonly days: number
  /**
   * `second` is a time from the column for censored rows. `event` and `censored` come from words in
   * the cell.
   */
  readonly source: 'plain' | 'second' | 'event' | 'censored'
}

export interface Times {
  readonly times: readonly (Time | null)[]
  readonly unit: TimeUnit | null
  readonly questions: readonly Question[]
  readonly notes: readonly string[]
}

const daysPer: Record<TimeUnit, number> = {
  days: 1,
  weeks: 7,
  months: 365.25 / 12,
  years: 365.25,
}

const unitWords: Record<TimeUnit, RegExp> = {
  days: /\b(days?|d)\b/,
  weeks: /\b(weeks?|wks?)\b/,
  months: /\b(months?|mos?|mths?)\b/,
  years: /\b(years?|yrs?)\b/,
}

export function unitNamedIn(text: string): TimeUnit | undefined {
  const words = text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
  const named = (Object.keys(unitWords) as TimeUnit[]).filter((unit) => unitWords[unit].test(words))
  return named.length === 1 ? named[0] : undefined
}

function refuse(table: Table, column: TableColumn, row: number, cause: string): never {
  throw new InputError(
    `${table.path}, row ${table.rowNumbers[row]}, column "${column.name}": ${cause}. Correct the cell or empty it.`,
  )
}

/** Reads `361`, `12 months`, `ALIVE (361 days later)`, and `361+` or `>361` for a censored time. */
function timeIn(table: Table, column: TableColumn, row: number, unit: TimeUnit): Time | null {
  const text = column.texts[row]
  if (isMissingNumber(text)) return null
  const plain = column.numbers?.[row] ?? table.numberOf(text)
  if (plain < 0) refuse(table, column, row, `the time ${text} is negative`)
  if (plain >= 0) return { days: plain * daysPer[unit], source: 'plain' }
  const parts = /^(?:([a-z]+) ?\(|(>) ?)?([\d.,]+) ?(\+)? ?([a-z]+)?(?: later)?\)?$/i.exec(text)
  const [, word, above, amount = '', plus, named] = (parts ?? []) as (string | undefined)[]
  const meaning = word ? meaningOfWord(word) : (above ?? plus) ? 'censored' : 'plain'
  const own = named ? unitNamedIn(named) : unit
  const value = table.numberOf(amount)
  if (Number.isNaN(value) || !own || meaning === 'unknown' || meaning === 'ignored') {
    refuse(table, column, row, `"${text.slice(0, 40)}" is not a time`)
  }
  return { days: value * daysPer[own], source: meaning }
}

function fromDurations(
  table: Table,
  first: TableColumn,
  second: TableColumn | undefined,
  chosen: TimeUnit | undefined,
): Times {
  const unit = chosen ?? unitNamedIn(first.name)
  const secondUnit = chosen ?? (second && unitNamedIn(second.name)) ?? unit ?? 'days'
  const times = first.texts.map((_, row): Time | null => {
    const time = timeIn(table, first, row, unit ?? 'days')
    const other = time || !second ? null : timeIn(table, second, row, secondUnit)
    return time ?? (other && { days: other.days, source: 'second' })
  })
  const question = message(`The name of column "${first.name}" gives no unit.`, chooseUnit)
  return {
    times,
    unit: unit ?? null,
    questions: unit ? [] : [question],
    notes: [
      ...(unit ? [`"${first.name}" is read in ${unit}.`] : []),
      ...(second ? [`Where "${first.name}" is empty, the time is from "${second.name}".`] : []),
    ],
  }
}

function fromDates(
  table: Table,
  columns: readonly TableColumn[],
  chosen: SurvivalColumns['dateOrder'],
): Times {
  const written = columns.flatMap((column) =>
    column.texts.filter((text, row) => {
      if (isMissingNumber(text)) return false
      if (chosen ? Number.isNaN(parseDate(text, chosen)) : !isDate(text)) {
        refuse(table, column, row, `this is not a date${chosen ? ` in the order ${chosen}` : ''}`)
      }
      return true
    }),
  )
  const orders = chosen ? [chosen] : possibleOrders(written)
  const [start, end] = columns
  const names = `"${start.name}" and "${end.name}"`
  if (orders.length === 0) {
    throw new InputError(
      `${table.path}: some dates in ${names} put the day first and some the month. Write them one way, best as 2011-04-03.`,
    )
  }
  if (orders.length > 1) {
    const question = message(`The dates in ${names} could have the day or the month first.`, {
      action: 'Choose their order',
      setting: 'dateOrder',
      example: 'dmy|mdy',
    })
    return {
      times: start.texts.map(() => null),
      unit: 'days',
      questions: [question],
      notes: [],
    }
  }
  const times = start.texts.map((text, row): Time | null => {
    const last = columns.slice(1).find((column) => !isMissingNumber(column.texts[row]))
    if (!last || isMissingNumber(text)) return null
    const days = parseDate(last.texts[row], orders[0]) - parseDate(text, orders[0])
    if (days < 0) refuse(table, last, row, `this date is before the one in "${start.name}"`)
    return { days, source: last === end ? 'plain' : 'second' }
  })
  const notes = [
    `Time is the days between ${names}.`,
    ...columns.slice(2).map(({ name }) => `Where "${end.name}" is empty, it ends at "${name}".`),
  ]
  return { times, unit: 'days', questions: [], notes }
}

export function readTimes(
  table: Table,
  { time, censoredTime, start, end, unit, dateOrder }: SurvivalColumns,
): Times {
  const second = censoredTime === undefined ? undefined : requireColumn(table, censoredTime)
  if (time !== undefined && start === undefined && end === undefined) {
    return fromDurations(table, requireColumn(table, time), second, unit)
  }
  if (time !== undefined || start === undefined || end === undefined) {
    throw new InputError(
      'An endpoint needs either a column of times or two of dates.',
      { action: 'Choose the column of times', setting: 'time' },
      { action: 'Choose the start dates', setting: 'start' },
      { action: 'Choose the end dates', setting: 'end' },
    )
  }
  const columns = [requireColumn(table, start), requireColumn(table, end)]
  return fromDates(table, second ? [...columns, second] : columns, dateOrder)
}
