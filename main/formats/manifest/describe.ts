import { groupBy } from '../../rules/group-by'
import type { PlannedRow } from '../../contract/import'
import {
  about,
  joinMessages,
  message,
  type Note,
  type Remedy,
  someOf,
} from '../../contract/messages'
import type {
  ColumnPreview,
  ColumnUse,
  EndpointPreview,
  TablePreview,
} from '../../contract/table-import'
import { countsOf } from '../../engine/cohort/categories'
import { knownRows } from '../../engine/learning/dataset'
import { categoriesOf } from '../table/columns'
import { missingAmong } from '../table/missing'
import { type TableColumn } from '../table/table'

const maxValuesShown = 8

type Tally = readonly [value: string, count: number]

/** The commonest first, and otherwise the least. A column of measurements has too many values to make text of all. */
function commonestNumbers(numbers: Float64Array): Tally[] {
  const sorted = numbers.toSorted()
  const found: Tally[] = []
  // Missing values sort last.
  for (
    let start = 0, end = 1;
    start < sorted.length && !Number.isNaN(sorted[start]);
    start = end++
  ) {
    while (sorted[end] === sorted[start]) end++
    const count = end - start
    if (found.length === maxValuesShown && count <= found[maxValuesShown - 1][1]) continue
    found.splice(found.findLastIndex(([, other]) => other >= count) + 1, 0, [
      String(sorted[start]),
      count,
    ])
    found.splice(maxValuesShown)
  }
  return found
}

function commonestValues(column: TableColumn): Tally[] {
  if (column.numbers) return commonestNumbers(column.numbers)
  return [...countsOf(categoriesOf(column))]
    .sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))
    .slice(0, maxValuesShown)
}

export function previewColumn(column: TableColumn, use: ColumnUse): ColumnPreview {
  const { name, type, numbers } = column
  const missing = numbers
    ? numbers.length - knownRows(numbers).length
    : column.texts.filter(missingAmong(column.texts)).length
  return { name, type, use, missing, values: use === 'variable' ? commonestValues(column) : [] }
}

/**
 * Counts an endpoint's records as a study will: one per stored patient, from their first exam.
 * `place` is the endpoint's index in each row, or -1 if it is not imported.
 */
export function countStored(
  endpoint: EndpointPreview,
  rows: readonly PlannedRow[],
  place: number,
): EndpointPreview {
  if (place < 0) return endpoint
  const records = [...groupBy(rows, ({ patient }) => patient).values()].map(
    ([first]) => first.survival[place],
  )
  const [events, censored] = [true, false].map(
    (event) => records.filter((record) => record?.event === event).length,
  )
  const dropped = records.length - events - censored
  const counts = `Patients with the event: ${events}. Censored: ${censored}. With no time or no status: ${dropped}.`
  // Replace the last note, which counts the table's rows and not its patients.
  return { ...endpoint, events, censored, dropped, notes: endpoint.notes.with(-1, counts) }
}

function listed(what: string, items: readonly string[], ...remedies: Remedy[]): Note[] {
  return items.length > 0
    ? [message(`${what} (${items.length}): ${someOf(items)}.`, ...remedies)]
    : []
}

/** What was left out, what did not match and how survival was read, in sentences. */
export function notesOn(
  { columns, join, unmatched, endpoints, kind }: Omit<TablePreview, 'notes'>,
  disputed: readonly string[],
  idsAreSecret: boolean,
): Note[] {
  const ids = (what: string, items: readonly string[], ...remedies: Remedy[]): Note[] =>
    idsAreSecret && items.length > 0
      ? [message(`${what}: ${items.length}.`, ...remedies)]
      : listed(what, items, ...remedies)

  const usedAs = (use: ColumnUse): string[] =>
    columns.filter((column) => column.use === use).map(({ name }) => name)
  return [
    ...listed('Left out, since they may identify a patient', [
      ...usedAs('identifying'),
      ...usedAs('date'),
    ]),
    ...listed(
      'Left out of this pseudonymised cohort, since they hold free text or a different value for each patient',
      usedAs('personal'),
      { action: 'Store those that identify no one', setting: 'keep' },
    ),
    ...(unmatched === 'skip'
      ? ids('Not in the cohort, so left out', join.unmatched, {
          action: 'Add them as new patients',
          setting: 'unmatched',
          value: 'add',
        })
      : []),
    ...ids(
      'Not joined, though nearly the same',
      join.nearMisses.map(({ id, known }) => `${id} and ${known}`),
    ),
    ...ids('In the cohort but not in the table', join.absent),
    ...(kind === 'manifest' ? [] : ids('Ids on more than one row', join.repeated)),
    ...listed(
      "Left missing where one id's rows disagree",
      disputed,
      { action: 'Choose the column of exams', setting: 'exam' },
      { action: 'Take one of the rows', setting: 'repeated' },
    ),
    ...endpoints.map(({ name, notes, questions }) =>
      questions.length > 0
        ? joinMessages([`The endpoint "${name}" is not imported.`, ...questions])
        : about(`Endpoint "${name}"`, joinMessages(notes)),
    ),
  ]
}
