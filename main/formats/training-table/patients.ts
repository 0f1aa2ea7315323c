import { InputError } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { TrainingTable } from '../../contract/training-table'
import type { Column } from '../../engine/learning/dataset'
import { placesOf } from '../../engine/statistics/descriptive'
import { findColumn, patientsOf } from '../table'
import { mergePatients, patientsOfVisits, someMerged, visitsNote } from '../table/ids'
import { categoriesAt } from './columns'
import type { JoinedTables } from './joined'

const usualNames = ['patient', 'patient id', 'subject', 'subject id']
/** Rows that agree in fewer different fractions than this may be alike by chance. */
const fewestFractions = 5

/** One scan under two ids, as where collections overlap, would be tested after being trained on. */
export function withDuplicatesMerged(
  { ids, notes }: JoinedTables,
  patients: readonly string[],
  features: readonly Column[],
): readonly string[] {
  let groups = [[...ids.keys()]]
  for (const { values } of features) {
    groups = groups
      .flatMap((rows) => [...groupBy(rows, (row) => values[row]).values()])
      .filter((rows) => rows.length > 1)
  }
  const fractionsIn = (row: number): number =>
    new Set(features.map(({ values }) => values[row]).filter((value) => value % 1)).size
  const duplicates = groups.filter(
    (rows) =>
      rows.some((row) => patients[row] !== patients[rows[0]]) &&
      fractionsIn(rows[0]) >= fewestFractions,
  )
  if (duplicates.length > 0) {
    const listed = someMerged(duplicates.map((rows) => rows.map((row) => ids[row])))
    notes.push(`Rows with the same value in every feature are taken to be one patient: ${listed}.`)
  }
  return mergePatients(patients, duplicates)
}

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
  if (stems) notes.push(`${visitsNote}. ${otherwise}`)
  // A joined table may lack some ids, so its column only adds to what the ids show.
  const groups = tables.sources.slice(1).flatMap((source) => {
    const column = findColumn(source.table, ...usualNames)
    if (!column || tables.named.has(column)) return []
    tables.named.add(column)
    notes.push(`The column "${column.name}" is taken to name the patients. ${otherwise}`)
    const byPatient = placesOf(categoriesAt({ ...source, column }))
    byPatient.delete(null)
    return [...byPatient.values()]
  })
  return mergePatients(stems ?? ids, groups)
}
