import { InputError } from '../../contract/errors'
import { type EndpointPreview, mainEndpoint, type TableImport } from '../../contract/table-import'
import { messageOf } from '../../contract/messages'
import type { Question, SurvivalColumns } from '../../contract/tables'
import { meansDeath } from '../table/events'
import { censoredTimeIn, previewSurvival, type TableSurvival } from '../table/survival'
import { plainName, requireColumn, type Table } from '../table/table'
import { askForStart, recogniseDates } from './dated-endpoint'

export interface Endpoint extends Pick<TableSurvival, 'days' | 'events'> {
  readonly preview: EndpointPreview
}

const unit = '(?:in)?(?:days?|weeks?|months?|years?)'

const deathFlags = 'vitalstatus|dead|death|died|deceased|1dead0alive|0alive1dead'

/** Patterns for column names without case, spaces or punctuation, the likeliest first. */
const knownEndpoints = [
  {
    name: mainEndpoint,
    times: [`(?:os|(?:overall)?survival)(?:time)?(?:from[a-z]+?)?(?:${unit}[a-z]*)?`],
    events: [
      '(?:os|(?:overall)?survival)(?:status|event)',
      'event',
      deathFlags,
      'status',
      'censored|alive',
    ],
  },
  {
    name: 'progression-free',
    times: [`(?:pfs|progressionfree(?:survival)?)(?:time)?(?:${unit})?`],
    events: ['(?:pfs|progression(?:free)?(?:survival)?)(?:status|event)', 'progress(?:ion|ed)'],
  },
  {
    name: 'disease-free',
    times: [`(?:dfs|diseasefree(?:survival)?)(?:time)?(?:${unit})?`],
    events: ['(?:dfs|diseasefree(?:survival)?)(?:status|event)'],
  },
]

/**
 * Whether the event column is about death: by its values, or because the columns have Gyrus's names
 * for overall survival.
 */
function isAboutDeath(table: Table, { time, event = '' }: SurvivalColumns): boolean {
  return (
    (time === 'survival_days' && event === 'event') ||
    requireColumn(table, event).texts.some(meansDeath)
  )
}

/** The endpoints that the names of the columns suggest. */
function recognise(table: Table): Map<string, SurvivalColumns> {
  const columns = table.columns.filter(({ type }) => type !== 'empty' && type !== 'date')
  const named = columns.map((column) => ({ column, plain: plainName(column.name) }))
  // TCGA's "OS" is the event, beside "OS.time".
  const durations = named.filter(
    ({ column }) =>
      !column.numbers?.every((value) => value === 0 || value === 1 || Number.isNaN(value)),
  )
  const first = (patterns: readonly string[], among = named): string | undefined =>
    patterns
      .map((pattern) => new RegExp(`^(?:${pattern})$`))
      .flatMap((pattern) => among.filter(({ plain }) => pattern.test(plain)))
      .at(0)?.column.name
  const found = new Map<string, SurvivalColumns>()
  for (const { name, times, events } of knownEndpoints) {
    const time = first(times, durations) ?? first(times)
    if (time !== undefined) found.set(name, { time, event: first(events) })
  }
  const overall = found.get(mainEndpoint)
  if (overall) {
    // A plain "event" or "status" column may belong to another endpoint that has no event column.
    const isContested =
      /^(event|status|censored)$/.test(plainName(overall.event ?? '')) &&
      [...found.values()].some(
        ({ time, event }) =>
          event === undefined && durations.some(({ column }) => column.name === time),
      )
    const death = isContested ? first([deathFlags]) : undefined
    const event = death ?? overall.event
    const censoredTime = censoredTimeIn(table, { ...overall, event })
    const isOpen = isContested && !death && !censoredTime && !isAboutDeath(table, overall)
    found.set(mainEndpoint, {
      ...overall,
      event: isOpen ? undefined : event,
      ...(censoredTime && { censoredTime }),
    })
  }
  // An export writes any other endpoint as <name>_days and <name>_event.
  for (const { name: time } of columns.filter(({ name }) => name.endsWith('_days'))) {
    const name = time.slice(0, -'_days'.length)
    const taken = [...found.values()].some((known) => known.time === time)
    if (!taken && columns.some((column) => column.name === `${name}_event`))
      found.set(name, { time, event: `${name}_event` })
  }
  const dated = found.has(mainEndpoint) ? undefined : recogniseDates(table)
  if (dated) found.set(mainEndpoint, dated)
  return found
}

/**
 * Fills in unchosen columns from the recognised ones, unless the user chose different time columns.
 */
function completed(chosen: SurvivalColumns, guess: SurvivalColumns | undefined): SurvivalColumns {
  const fits =
    guess?.end === undefined
      ? chosen.start === undefined &&
        plainName(chosen.time ?? guess?.time ?? '') === plainName(guess?.time ?? '')
      : chosen.time === undefined && chosen.end === undefined
  if (!guess || !fits) return chosen
  return {
    ...chosen,
    ...(guess.end === undefined
      ? { time: guess.time }
      : { start: chosen.start ?? guess.start, end: guess.end }),
    event: chosen.event ?? (chosen.allEvents ? undefined : guess.event),
    censoredTime: chosen.censoredTime ?? guess.censoredTime,
  }
}

/** An empty endpoint, with the question that must be answered before it can be read. */
function unresolvedEndpoint(
  { rowCount }: Table,
  name: string,
  columns: SurvivalColumns,
  question: Question,
): Endpoint {
  const counts = { events: 0, censored: 0, dropped: rowCount }
  return {
    days: new Float64Array(rowCount).fill(NaN),
    events: new Uint8Array(rowCount),
    preview: { ...counts, name, columns, unit: null, coding: [], notes: [], questions: [question] },
  }
}

/**
 * Reads the requested endpoints, and fills in their missing columns by recognition. If none are
 * requested, reads all that are recognised.
 */
export function readEndpoints(table: Table, asked: TableImport['endpoints']): Endpoint[] {
  const recognised = recognise(table)
  const wanted: NonNullable<typeof asked> =
    asked ?? [...recognised.keys()].map((name) => ({ name }))
  if (new Set(wanted.map(({ name }) => name.toLowerCase())).size < wanted.length) {
    throw new InputError('Two endpoints have the same name. Rename one.')
  }
  return wanted.map(({ name, ...chosen }) => {
    const columns = completed(chosen, recognised.get(name))
    const question = askForStart(table, columns)
    if (question) return unresolvedEndpoint(table, name, columns, question)
    try {
      const { days, events, summary } = previewSurvival(table, columns)
      return { days, events, preview: { ...summary, name, columns } }
    } catch (error) {
      // A bad date in an endpoint that the user did not ask for must not stop the rest of the
      // import.
      if (asked || columns.end === undefined || !(error instanceof InputError)) throw error
      return unresolvedEndpoint(table, name, columns, messageOf(error.note))
    }
  })
}
