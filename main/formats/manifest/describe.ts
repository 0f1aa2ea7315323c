import { groupBy } from '../../contract/group-by'
import { about, joinMessages, type Note } from '../../contract/messages'
import type { ColumnPreview, ColumnUse, TablePreview } from '../../contract/table-import'
import { categoriesOf } from '../table/columns'
import { missingAmong } from '../table/missing'
import { someOf, type TableColumn } from '../table/table'

const mostValuesShown = 8

export function previewColumn(column: TableColumn, use: ColumnUse): ColumnPreview {
  const { name, type, texts, numbers } = column
  const missing = numbers
    ? numbers.filter(Number.isNaN).length
    : texts.filter(missingAmong(texts)).length
  const present = use === 'variable' ? categoriesOf(column).filter((value) => value !== null) : []
  const values = [...groupBy(present, (value) => value)]
    .map(([value, copies]) => [value, copies.length] as const)
    .sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))
  return { name, type, use, missing, values: values.slice(0, mostValuesShown) }
}

function listed(what: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${what} (${items.length}): ${someOf(items)}.`] : []
}

/** What was left out, what did not match and how survival was read, in sentences. */
export function notesOn(
  { columns, join, unmatched, endpoints, kind }: Omit<TablePreview, 'notes'>,
  disputed: readonly string[],
  idsAreSecret: boolean,
): Note[] {
  const ids = (what: string, items: readonly string[]): string[] =>
    idsAreSecret && items.length > 0 ? [`${what}: ${items.length}.`] : listed(what, items)

  const usedAs = (use: ColumnUse): string[] =>
    columns.filter((column) => column.use === use).map(({ name }) => name)
  return [
    ...listed('Left out, since they may identify a patient', [
      ...usedAs('identifying'),
      ...usedAs('date'),
    ]),
    ...(unmatched === 'skip'
      ? ids('Not in the cohort, so left out (see --unmatched)', join.unmatched)
      : []),
    ...ids(
      'Not joined, though nearly the same',
      join.nearMisses.map(({ id, known }) => `${id} and ${known}`),
    ),
    ...ids('In the cohort but not in the table', join.absent),
    ...(kind === 'manifest' ? [] : ids('Ids on more than one row', join.repeated)),
    ...listed("Left missing where one id's rows disagree; see --exam and --repeated", disputed),
    ...endpoints.map(({ name, notes, questions }) =>
      questions.length > 0
        ? joinMessages([`The endpoint "${name}" is not imported.`, ...questions])
        : about(`Endpoint "${name}"`, joinMessages(notes)),
    ),
  ]
}
