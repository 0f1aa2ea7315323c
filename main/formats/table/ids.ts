import { InputError } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { IdJoin } from '../../contract/table-import'
import { replacementCharacter, someOf, type Table, type TableColumn } from './table'

/** A column's cells as ids: text, exactly as written. */
export function requireIds(table: Table, { name, texts }: TableColumn): readonly string[] {
  const row = texts.indexOf('')
  if (row >= 0) {
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[row]}: column "${name}" is empty. Give every row an id.`,
    )
  }
  const garbled = texts.findIndex((text) => text.includes(replacementCharacter))
  if (garbled >= 0) {
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[garbled]}: the id is not UTF-8 text. Save the table as "CSV UTF-8" or as .xlsx.`,
    )
  }
  return texts
}

function looseForm(id: string): string {
  return id
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, '')
    .replace(/[\s_.-]/g, '')
}

/** Ids join exactly. Near misses are pointed out, never joined. */
export function joinIds(ids: readonly string[], known: readonly string[]): IdJoin {
  const rows = groupBy(ids, (id) => id)
  const knownIds = new Set(known)
  const unmatched = [...rows.keys()].filter((id) => !knownIds.has(id))
  const absent = known.filter((id) => !rows.has(id))
  const absentByForm = new Map(absent.map((id) => [looseForm(id), id]))
  return {
    matched: rows.size - unmatched.length,
    unmatched,
    absent,
    repeated: [...rows].filter(([, copies]) => copies.length > 1).map(([id]) => id),
    nearMisses: unmatched.flatMap((id) => {
      const near = absentByForm.get(looseForm(id))
      return near === undefined ? [] : [{ id, known: near }]
    }),
  }
}

/** The patient in each id: what is left when the suffix that marks an exam is taken off. */
export function patientsOf(ids: readonly string[], separator: string): string[] {
  return ids.map((id) =>
    id.lastIndexOf(separator) > 0 ? id.slice(0, id.lastIndexOf(separator)) : id,
  )
}

/** With fewer stems than this, they are more likely sites than patients. */
const fewestStems = 15

export const visitsNote = 'Ids that differ only after their last "_" are taken to be one patient'

/** The patient of each id, if some ids look like one patient's visits, as P07_11 and P07_21 do. */
export function patientsOfVisits(ids: readonly string[]): string[] | undefined {
  const stems = patientsOf(ids, '_').map((stem, row) => (/\d$/.test(stem) ? stem : ids[row]))
  const count = new Set(stems).size
  return count >= fewestStems && count < new Set(ids).size ? stems : undefined
}

/** Makes one patient of all who have a row in the same group. */
export function mergePatients(
  patients: readonly string[],
  groups: readonly number[][],
): readonly string[] {
  const into = new Map<string, string>()
  const rootOf = (patient: string): string => {
    while (into.has(patient)) patient = into.get(patient) ?? patient
    return patient
  }
  for (const rows of groups) {
    const [first, ...others] = new Set(rows.map((row) => rootOf(patients[row])))
    for (const other of others) into.set(other, first)
  }
  return patients.map(rootOf)
}

/** Lists, for a note, the ids that were made one patient. */
export function someMerged(groups: readonly string[][]): string {
  return someOf(groups.map((ids) => `(${someOf(ids, 3)})`))
}
