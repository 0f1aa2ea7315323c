import { message } from '../../contract/messages'
import type { Question, SurvivalColumns } from '../../contract/tables'
import { meansDeath } from '../table/events'
import { plainName, type Table } from '../table/table'

const start = /diagnos|surgery|operation|resection|biopsy|randomi[sz]|enrol/
const death = /death|died|deceased|^dod$/
const lastContact = /followup|last(?:fu|contact|seen|visit|known|alive)|^fudate/
/** The date of a second operation or of a recurrence neither starts nor ends overall survival. */
const laterEvent = /recur|relaps|progress|second|2nd|repeat|reop|reresect|salvage/

function datesNamed(table: Table, pattern: RegExp): string[] {
  return table.columns
    .filter(({ type }) => type === 'date')
    .map(({ name }) => name)
    .filter((name) => pattern.test(plainName(name)) && !laterEvent.test(plainName(name)))
}

/**
 * Recognises overall survival as the time between two date columns, by their names. A date of death
 * alone is not enough, since it would leave out everyone who is alive. If there are several start
 * dates, none is chosen.
 */
export function recogniseDates(table: Table): SurvivalColumns | undefined {
  const starts = datesNamed(table, start)
  const contacts = datesNamed(table, lastContact)
  const deaths = datesNamed(table, death).filter((name) => !contacts.includes(name))
  if (starts.length === 0 || contacts.length !== 1 || deaths.length > 1) return undefined
  const from = starts.length === 1 ? { start: starts[0] } : {}
  if (deaths.length === 1) return { ...from, end: deaths[0], censoredTime: contacts[0] }
  const statuses = table.columns.filter(
    (column) => column.type === 'category' && column.texts.some(meansDeath),
  )
  return { ...from, end: contacts[0], ...(statuses.length === 1 && { event: statuses[0].name }) }
}

/** Asks where survival starts, if the table has several such dates and none was chosen. */
export function askForStart(table: Table, columns: SurvivalColumns): Question | undefined {
  const starts = datesNamed(table, start)
  const isOpen = columns.end !== undefined && (columns.start ?? columns.time) === undefined
  if (!isOpen || starts.length < 2) return undefined
  return message(
    'Survival could be counted from more than one date.',
    ...starts.map((name) => ({ action: `Count from "${name}"`, setting: 'start', value: name })),
  )
}
