import { InputError } from '../../contract/errors'
import { about, message, someOf } from '../../contract/messages'
import type { EventCode, Question, SurvivalColumns, SurvivalSummary } from '../../contract/tables'
import { readEvents } from './events'
import { isMissingNumber } from './missing'
import { plainName, requireColumn, type Table } from './table'
import { chooseUnit, readTimes, type Time } from './times'

export interface TableSurvival {
  /** NaN for a row that has no time or no status. */
  readonly days: Float64Array
  readonly events: Uint8Array
  readonly summary: SurvivalSummary
}

type Statuses = ReturnType<typeof readEvents>

/** With no event column, a table marks its censored rows by their cell or their column. */
function statusesOfTimes(
  times: readonly (Time | null)[],
  { allEvents, censoredTime }: SurvivalColumns,
): Statuses {
  const censored = (time: Time): boolean => time.source === 'second' || time.source === 'censored'
  const marked =
    allEvents === true || censoredTime !== undefined || times.some((time) => time && censored(time))
  const meanings = times.map(
    (time) => time && (censored(time) ? 'censored' : marked ? 'event' : 'unknown'),
  )
  const question = message(
    'No column clearly says who had this event.',
    { action: 'Choose the column of events', setting: 'event' },
    { action: 'Say that every time ends in the event', setting: 'allEvents', value: 'true' },
  )
  const questions = marked ? [] : [question]
  return { meanings, coding: [], questions }
}

function describeCoding(column: string | undefined, coding: readonly EventCode[]): string {
  if (column === undefined)
    return 'With no event column, a time ends in the event unless it is marked as censored.'
  return `"${column}": ${someOf(coding.map(({ value, meaning, count }) => `${value} = ${meaning} (${count})`))}.`
}

/**
 * Finds a column that is named for censoring, and has times only where the time column is empty.
 */
export function censoredTimeIn(table: Table, { time, event }: SurvivalColumns): string | undefined {
  if (time === undefined) return undefined
  const { texts } = requireColumn(table, time)
  return table.columns.find(
    ({ name, numbers }) =>
      /^(survival|os)?censor/.test(plainName(name)) &&
      plainName(name) !== plainName(event ?? '') &&
      numbers?.some((value) => value > 2) &&
      numbers.every((value, row) => Number.isNaN(value) || isMissingNumber(texts[row])),
  )?.name
}

/**
 * Asks for the censored patients' times if none has one. With only deaths, every survival estimate
 * would be too low.
 */
function askForCensoredTimes(
  table: Table,
  { censoredTime, time, end, event }: SurvivalColumns,
  timelessRows: readonly number[],
): Question[] {
  const used = [time, end, event].map((name) => plainName(name ?? ''))
  const likely = table.columns.find(
    (column) =>
      /follow|censor|last(fu|contact|seen|visit|known|alive)|^fu/.test(plainName(column.name)) &&
      !used.includes(plainName(column.name)) &&
      (column.type === 'number' || column.type === 'date') &&
      timelessRows.some((row) => !isMissingNumber(column.texts[row])),
  )
  if (censoredTime !== undefined || !likely) return []
  return [
    message(
      `No censored row has a value in "${time ?? end}", so only events would remain. Their times may be in "${likely.name}".`,
      { action: 'Take the censored times from there', setting: 'censoredTime', value: likely.name },
      { action: 'Leave those rows out by their status', setting: 'ignoredValues' },
    ),
  ]
}

/** Reads an endpoint as far as possible. The summary's questions say what is still unclear. */
export function previewSurvival(table: Table, columns: SurvivalColumns): TableSurvival {
  const { times, unit, ...timing } = readTimes(table, columns)
  const { meanings, coding, questions } =
    columns.event === undefined
      ? statusesOfTimes(times, columns)
      : readEvents(
          requireColumn(table, columns.event),
          columns,
          times.map((time) => time && (time.source === 'second' ? 'second' : 'first')),
        )
  const days = new Float64Array(table.rowCount).fill(NaN)
  const events = new Uint8Array(table.rowCount)
  const counts = { event: 0, censored: 0 }
  times.forEach((time, row) => {
    if (!time) return
    const marked = time.source === 'event' || time.source === 'censored' ? time.source : null
    const meaning = meanings[row] ?? marked
    if (meaning !== 'event' && meaning !== 'censored') return
    if (marked && marked !== meaning) {
      throw new InputError(
        `${table.path}, row ${table.rowNumbers[row]}: the time says "${marked}" but the event column says "${meaning}". Correct one of them.`,
      )
    }
    days[row] = time.days
    events[row] = meaning === 'event' ? 1 : 0
    counts[meaning]++
  })
  const dropped = table.rowCount - counts.event - counts.censored
  const notes = [
    ...timing.notes,
    describeCoding(columns.event, coding),
    `Events: ${counts.event}. Censored: ${counts.censored}. Rows with no time or no status: ${dropped}.`,
  ]
  const summary = { unit, coding, events: counts.event, censored: counts.censored, dropped, notes }
  const timeless = meanings.flatMap((meaning, row) => (meaning === 'censored' ? row : []))
  const lost =
    counts.censored === 0 && counts.event > 0 ? askForCensoredTimes(table, columns, timeless) : []
  return {
    days,
    events,
    summary: { ...summary, questions: [...timing.questions, ...questions, ...lost] },
  }
}

/**
 * Reads an endpoint for an analysis, and throws if anything is unclear except the unit. The ranking
 * of patients does not depend on the unit, so days are assumed, with a note.
 */
export function readSurvival(table: Table, columns: SurvivalColumns): TableSurvival {
  const censoredTime = columns.censoredTime ?? censoredTimeIn(table, columns)
  const { days, events, summary } = previewSurvival(table, { ...columns, censoredTime })
  const open = summary.questions.find(({ remedies }) => !remedies.includes(chooseUnit))
  if (open) throw new InputError(about(table.path, open))
  const assumed = summary.unit
    ? []
    : [message(`"${columns.time}" names no unit and is read in days.`, chooseUnit)]
  return {
    days,
    events,
    summary: {
      ...summary,
      unit: summary.unit ?? 'days',
      questions: [],
      notes: [...assumed, ...summary.notes],
    },
  }
}
