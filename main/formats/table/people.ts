import { InputError } from '../../contract/errors'
import { about } from '../../contract/messages'
import type { PersonOptions } from '../../contract/tables'
import { namesPerson, namesSite } from '../../engine/cohort/column-names'
import {
  type Evidence,
  findPeople,
  followLabels,
  type GroupingColumn,
  type People,
} from '../../engine/cohort/people'
import { rolesOf } from '../../engine/cohort/roles'
import { patientsOf } from './ids'
import { isMissing } from './missing'
import { isBookkeeping, requireColumn, type Table, type TableColumn } from './table'

/** A column's values may name people in results only if its name says that it has person codes. */
function groupingColumnOf(column: TableColumn): GroupingColumn {
  const { name, numbers, texts } = column
  const labels = texts.map((text) => (isMissing(text) ? null : text))
  return { name, labels, isSecret: numbers !== null || !namesPerson(name) }
}

/** The evidence in a table's columns about which rows are the same person. */
export function evidenceIn(
  ids: readonly string[],
  columns: readonly TableColumn[],
  site?: TableColumn,
): Required<Pick<Evidence, 'ids' | 'columns' | 'features'>> {
  const usable = columns.filter((column) => !isBookkeeping(column) && column !== site)
  const numeric = usable.flatMap(({ name, numbers }) =>
    numbers ? { name, role: 'feature' as const, values: numbers } : [],
  )
  const roles = rolesOf(numeric)
  const records = new Set(
    numeric.filter((_, j) => roles[j] === 'record number').map(({ name }) => name),
  )
  const mayLabel = ({ name, type }: TableColumn): boolean =>
    type === 'text' || type === 'category' || records.has(name) || namesSite(name)
  return {
    ids,
    columns: [
      ...usable.filter(mayLabel).map(groupingColumnOf),
      ...(site ? [{ ...groupingColumnOf(site), name: 'site' }] : []),
    ],
    features: numeric.filter((_, j) => roles[j] === 'feature'),
  }
}

/**
 * The person of each row: as the user says, or else from the evidence. Throws a question if that is
 * unclear.
 */
export function peopleIn(
  table: Table,
  idColumn: TableColumn,
  { patient, patientSeparator }: PersonOptions,
  evidence: Evidence,
): Omit<People, 'question'> {
  const { ids } = evidence
  if (patient !== undefined && patientSeparator !== undefined)
    throw new InputError(
      'Patients can be identified by a column or by a separator in the ids, but not by both.',
    )
  if (patient === undefined && patientSeparator === undefined) {
    const apart = { action: 'Keep every id apart', setting: 'patient', value: idColumn.name }
    const { question, ...found } = findPeople(evidence, apart)
    if (question) throw new InputError(about(table.path, question))
    return found
  }
  const column = patient === idColumn.name ? idColumn : patient && requireColumn(table, patient)
  const labelling = column
    ? groupingColumnOf(column)
    : { labels: patientsOf(ids, patientSeparator ?? ''), isSecret: false }
  return { people: followLabels(ids, ids, labelling), notes: [] }
}
