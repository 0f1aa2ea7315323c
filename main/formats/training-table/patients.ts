import { InputError } from '../../contract/errors'
import type { TrainingTable } from '../../contract/training-table'
import { findColumn, patientsOf } from '../table'
import { patientsOfVisits, visitsNote } from '../table/ids'
import type { JoinedTables } from './joined'

const usualNames = ['patient', 'patient id', 'subject', 'subject id']

/**
 * The patient of each row. Grouping too much costs a little precision, and grouping too little
 * leaks, so a likely patient column or id suffix is followed unless an option says otherwise.
 */
export function patientsIn(
  tables: JoinedTables,
  { id, patient, patientSeparator }: TrainingTable,
): readonly string[] {
  const { ids, notes } = tables
  if (patient && patientSeparator)
    throw new InputError('Give either --patient or --patient-separator, not both.')
  if (patientSeparator) return patientsOf(ids, patientSeparator)
  const otherwise = `To keep every id apart, give --patient "${id}".`
  const found = findColumn(tables.first, ...usualNames)
  const name = patient ?? (found && !tables.named.has(found) ? found.name : undefined)
  if (name) {
    const { column, rows } = tables.require(name)
    const patientOf = new Map<string, string>()
    ids.forEach((own, row) => {
      if (column.texts[rows[row]]) patientOf.set(own, column.texts[rows[row]])
    })
    if (!patient) notes.push(`The column "${name}" is taken to name the patients. ${otherwise}`)
    return ids.map((own, row) => column.texts[rows[row]] || (patientOf.get(own) ?? own))
  }
  const stems = patientsOfVisits(ids)
  if (!stems) return ids
  notes.push(`${visitsNote}. ${otherwise}`)
  return stems
}
