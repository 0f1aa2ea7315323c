import { InputError } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { TableImport } from '../../contract/table-import'
import { parseDate, possibleOrders } from '../../engine/cohort/dates'
import { orderVisits, readVisit } from '../../engine/cohort/visit'
import { patientsOf, requireIds } from '../table/ids'
import { isMissing } from '../table/missing'
import type { Table, TableColumn } from '../table/table'
import type { ColumnUses } from './column-uses'

/** A patient, or one exam of a patient, and the rows that describe it. */
export interface Owner {
  readonly id: string
  readonly exam: string | null
  readonly rows: readonly number[]
}

/** Dates can identify a patient, so exams that a table names by date are named by their days from the first. */
function examsByDate(table: Table, column: TableColumn, ids: readonly string[]): string[] {
  const orders = possibleOrders(requireIds(table, column))
  if (orders.length !== 1) {
    throw new InputError(
      `${table.path}: the dates in "${column.name}" do not show whether the day or the month is first. Write them as 2011-04-03, or name the exams.`,
    )
  }
  const days = column.texts.map((text) => parseDate(text, orders[0]))
  const first = new Map<string, number>()
  ids.forEach((id, row) => first.set(id, Math.min(first.get(id) ?? Infinity, days[row])))
  return ids.map((id, row) => `day ${days[row] - (first.get(id) ?? 0)}`)
}

/** `visit 1`, `visit 2` and so on for the rows of an id that has several. */
function numberedVisits(ids: readonly string[]): string[] {
  const names = ids.map(() => '')
  for (const rows of groupBy(ids.keys(), (row) => ids[row]).values())
    if (rows.length > 1) rows.forEach((row, n) => (names[row] = `visit ${n + 1}`))
  return names
}

function inOrder(exams: Owner[]): Owner[] {
  return exams.length > 1 ? orderVisits(exams, ({ exam }) => readVisit(exam ?? '')).ordered : exams
}

/** Groups the rows by patient and exam. Rows with no id belong to no one; a manifest may have no empty one. */
export function ownersOf(
  table: Table,
  { id, exam, kind }: ColumnUses,
  { examSeparator, repeated }: TableImport,
  isFirstSource: boolean,
): Owner[] {
  const texts = kind === 'manifest' ? id.texts : id.texts.map((text) => text || 'missing')
  const written = requireIds(table, { ...id, texts })
  const ids = examSeparator === undefined ? written : patientsOf(written, examSeparator)
  let exams = ids.map((patient, row) =>
    written[row].slice(patient.length + (examSeparator?.length ?? 0)),
  )
  if (exam) exams = exam.type === 'date' ? examsByDate(table, exam, ids) : [...exam.texts]
  // Features that differ would all be lost, and in a new cohort the rows can be mistaken for no other exam.
  else if (
    kind === 'features' &&
    isFirstSource &&
    repeated === 'agree' &&
    examSeparator === undefined
  )
    exams = numberedVisits(ids)
  const rows = [...ids.keys()].filter((row) => !isMissing(ids[row]))
  return [...groupBy(rows, (row) => ids[row])].flatMap(([patient, own]) =>
    inOrder(
      [...groupBy(own, (row) => exams[row])].map(([name, rows]) => ({
        id: patient,
        exam: name || null,
        rows,
      })),
    ),
  )
}
