import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { PlanRequest } from '../../contract/jobs/tables'
import { isDate, parseDate, possibleOrders } from '../../engine/cohort/dates'
import { dateIn, orderVisits, readVisit } from '../../engine/cohort/visit'
import { patientsOf, requireIds } from '../table/ids'
import { isMissing } from '../table/missing'
import type { Table } from '../table/table'
import type { ColumnUses } from './column-uses'

/** A patient, or one exam of a patient, and the rows that describe it. */
export interface Owner {
  readonly id: string
  readonly exam: string | null
  readonly rows: readonly number[]
}

/**
 * Renames exams whose names contain a date, such as `ses-20200215`, by their days since the first
 * exam, because dates can identify a patient. Null if no name contains a date.
 */
function examsByDate(
  table: Table,
  names: readonly string[],
  ids: readonly string[],
): string[] | null {
  const dates = names.map((name) => (isDate(name) ? name : dateIn(name)))
  const written = dates.filter((date) => date !== undefined)
  if (written.length === 0) return null
  const orders = possibleOrders(written)
  if (orders.length !== 1) {
    throw new InputError(
      `${table.path}: the exams' dates do not show whether the day or the month is first. Write them as 2011-04-03, or name the exams.`,
    )
  }
  const days = dates.map((date) => (date === undefined ? Infinity : parseDate(date, orders[0])))
  const first = new Map<string, number>()
  ids.forEach((id, row) => first.set(id, Math.min(first.get(id) ?? Infinity, days[row])))
  const nameOfDay = new Map(ids.map((id, row) => [`${id} ${days[row]}`, names[row]]))
  return ids.map((id, row) => {
    const start = first.get(id) ?? Infinity
    if (start === Infinity) return names[row]
    if (days[row] < Infinity && nameOfDay.get(`${id} ${days[row]}`) === names[row])
      return `day ${days[row] - start}`
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[row]}: no date is stored, and this exam cannot be named by its day. Give each of the patient's exams another date, or name them without dates.`,
    )
  })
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

/**
 * Groups the rows by patient and exam. Rows with no id are left out, and in a manifest they are an
 * error.
 */
export function ownersOf(
  table: Table,
  { id, exam, kind }: ColumnUses,
  { settings, known, holdsDatedExams }: PlanRequest,
): { owners: Owner[]; isByDate: boolean } {
  const { examSeparator, repeated } = settings
  const texts = kind === 'manifest' ? id.texts : id.texts.map((text) => text || 'missing')
  const written = requireIds(table, { ...id, texts })
  const ids = examSeparator === undefined ? written : patientsOf(written, examSeparator)
  let exams = ids.map((patient, row) =>
    written[row].slice(patient.length + (examSeparator?.length ?? 0)),
  )
  if (exam) exams = [...exam.texts]
  // Treat repeated ids as separate visits, or their differing features would be lost. This is safe
  // in a new cohort, which has no exams to confuse them with.
  else if (
    kind === 'features' &&
    known.length === 0 &&
    repeated === 'agree' &&
    examSeparator === undefined
  )
    exams = numberedVisits(ids)
  const byDate = holdsDatedExams && exam?.type !== 'date' ? null : examsByDate(table, exams, ids)
  const rows = [...ids.keys()].filter((row) => !isMissing(ids[row]))
  const owners = [...groupBy(rows, (row) => ids[row])].flatMap(([patient, own]) =>
    inOrder(
      [...groupBy(own, (row) => (byDate ?? exams)[row])].map(([name, rows]) => ({
        id: patient,
        exam: name || null,
        rows,
      })),
    ),
  )
  return { owners, isByDate: byDate !== null }
}
