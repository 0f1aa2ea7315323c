import { groupBy } from '../../rules/group-by'
import type { StatedPeople } from '../../contract/import'
import type { Note } from '../../contract/messages'
import { namesPerson } from '../../engine/cohort/column-names'
import { findPeople, followLabels, type GroupingColumn } from '../../engine/cohort/people'
import type { Db } from '../tables'

interface StoredPerson {
  readonly id: number
  readonly code: string
  readonly person: string
}

/**
 * Every patient of a cohort, with the person that their id belongs to. `cohortId` must not be a
 * subset's id.
 */
export async function peopleOf(db: Db, cohortId: number): Promise<StoredPerson[]> {
  const rows = await db
    .selectFrom('patients')
    .select(['id', 'code', 'person'])
    .where('cohortId', '=', cohortId)
    .orderBy('id')
    .execute()
  return rows.map((row) => ({ ...row, person: row.person ?? row.code }))
}

/**
 * The variables whose names suggest a person's id. They can link a newly imported id to a known
 * person.
 */
async function personVariables(
  db: Db,
  cohortId: number,
  patients: readonly StoredPerson[],
): Promise<GroupingColumn[]> {
  const variables = await db
    .selectFrom('variables')
    .select(['id', 'name', 'type'])
    .where('cohortId', '=', cohortId)
    .execute()
  const groupingColumns: GroupingColumn[] = []
  for (const { id, name, type } of variables.filter((variable) => namesPerson(variable.name))) {
    const rows = await db
      .selectFrom('variableValues')
      .select(['patientId', 'value'])
      .where('variableId', '=', id)
      .execute()
    const values = new Map(
      rows.map(({ patientId, value }) => [patientId, String(JSON.parse(value))]),
    )
    const labels = patients.map((patient) => values.get(patient.id) ?? null)
    groupingColumns.push({ name, labels, isSecret: type === 'number' })
  }
  return groupingColumns
}

/**
 * After an import, stores which ids are the same person, from what the source stated and from what
 * the `fresh` ids share with existing ids. Returns notes for the user.
 */
export async function linkPeople(
  db: Db,
  cohortId: number,
  fresh: ReadonlySet<string>,
  stated?: StatedPeople,
): Promise<readonly Note[]> {
  const patients = await peopleOf(db, cohortId)
  const ids = patients.map(({ code }) => code)
  const said = new Map(stated?.people)
  const before = patients.map(({ code, person }) =>
    stated?.isFinal && said.has(code) ? code : person,
  )
  const labels = ids.map((code) => said.get(code) ?? null)
  const linked = followLabels(ids, before, { labels, isSecret: stated?.isSecret ?? true })
  const { people, notes } =
    stated?.isFinal || fresh.size === 0
      ? { people: linked, notes: [] }
      : findPeople({
          ids,
          people: linked,
          fresh,
          columns: await personVariables(db, cohortId, patients),
        })
  const changed = patients.flatMap((own, n) =>
    own.person === people[n] ? [] : { id: own.id, person: people[n] },
  )
  for (const [person, own] of groupBy(changed, (patient) => patient.person)) {
    const patientIds = own.map(({ id }) => id)
    await db.updateTable('patients').set({ person }).where('id', 'in', patientIds).execute()
  }
  return notes
}
