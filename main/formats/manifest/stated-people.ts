import type { StatedPeople } from '../../contract/import'
import type { Note } from '../../contract/messages'
import type { ColumnUse, TableImport } from '../../contract/table-import'
import { evidenceIn, peopleIn } from '../table/people'
import type { Table } from '../table/table'
import type { ColumnUses } from './column-uses'
import type { Owner } from './owners'

/** A column that is not stored can still show that two ids are the same person. */
const evidenceUses: readonly (ColumnUse | undefined)[] = ['variable', 'feature', 'identifying']

/**
 * Which of the table's ids are the same person. `owners` have their cohort codes, if they are in
 * the cohort.
 */
export function statedPeople(
  table: Table,
  { id, uses }: ColumnUses,
  settings: TableImport,
  owners: readonly Owner[],
  known: ReadonlySet<string>,
  isSecret: boolean,
): { stated: StatedPeople; notes: readonly Note[] } {
  const ids = [...id.texts]
  for (const owner of owners) for (const row of owner.rows) ids[row] = owner.id
  const fresh = new Set(owners.map((owner) => owner.id).filter((code) => !known.has(code)))
  const columns = table.columns.filter((column) => evidenceUses.includes(uses.get(column)))
  const { people, notes } = peopleIn(table, id, settings, {
    ...evidenceIn(ids, columns),
    fresh,
    isSecret,
  })
  return {
    stated: {
      people: owners.map(({ id: code, rows }) => [code, people[rows[0]]]),
      isSecret,
      isFinal: (settings.patient ?? settings.patientSeparator) !== undefined,
    },
    notes,
  }
}
