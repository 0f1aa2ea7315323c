import type { SurvivalRecord, Value, Variable } from '../../contract/cohort'
import { groupBy } from '../../rules/group-by'
import type { Db } from '../tables'
import { batches } from './batches'

/** The value of a variable or an endpoint, for a patient or for one exam. Null is missing. */
export type Fact = {
  readonly patientId: number
  readonly examId: number | null
  readonly name: string
} & (
  | { readonly kind: 'variable'; readonly value: Value | null }
  | { readonly kind: 'survival'; readonly value: SurvivalRecord | null }
)

export type StoredFact = Fact & { readonly rowid: number; readonly source: string }

/** A key for one patient's variable or endpoint. It is the same for all their exams. */
export function subjectOf({
  patientId,
  kind,
  name,
}: Pick<Fact, 'patientId' | 'kind' | 'name'>): string {
  return `${patientId} ${kind} ${name.toLowerCase()}`
}

/** The stored facts of these facts' patients, grouped by `subjectOf`. */
export async function storedFacts(
  db: Db,
  facts: readonly Fact[],
): Promise<Map<string, StoredFact[]>> {
  const stored: StoredFact[] = []
  for (const ids of batches([...new Set(facts.map(({ patientId }) => patientId))])) {
    const values = await db
      .selectFrom('variableValues')
      .innerJoin('variables', 'variables.id', 'variableId')
      .select(['variableValues.rowid', 'patientId', 'examId', 'name', 'value', 'source'])
      .where('patientId', 'in', ids)
      .execute()
    for (const row of values)
      stored.push({ ...row, kind: 'variable', value: JSON.parse(row.value) as Value })
    const records = await db
      .selectFrom('survival')
      .select('rowid')
      .selectAll()
      .where('patientId', 'in', ids)
      .execute()
    for (const { endpoint, days, event, ...row } of records) {
      stored.push({ ...row, kind: 'survival', name: endpoint, value: { days, event: event === 1 } })
    }
  }
  return groupBy(stored, subjectOf)
}

export async function deleteFacts(db: Db, facts: readonly StoredFact[]): Promise<void> {
  for (const [kind, rows] of groupBy(facts, (fact) => fact.kind)) {
    for (const rowids of batches(rows.map(({ rowid }) => rowid))) {
      await db
        .deleteFrom(kind === 'variable' ? 'variableValues' : 'survival')
        .where('rowid', 'in', rowids)
        .execute()
    }
  }
}

/** Inserts facts. Names are matched without regard to case. */
export async function insertFacts(
  db: Db,
  cohortId: number,
  facts: readonly Fact[],
  source: string,
): Promise<void> {
  const variables = await db
    .selectFrom('variables')
    .select(['id', 'name'])
    .where('cohortId', '=', cohortId)
    .execute()
  const variableIds = new Map(variables.map(({ id, name }) => [name.toLowerCase(), id]))
  const values = facts.flatMap(({ patientId, examId, kind, name, value }) =>
    kind === 'variable' && value !== null
      ? [
          {
            patientId,
            examId,
            variableId: variableIds.get(name.toLowerCase()) ?? 0,
            value: JSON.stringify(value),
            source,
          },
        ]
      : [],
  )
  for (const batch of batches(values)) await db.insertInto('variableValues').values(batch).execute()
  const records = facts.flatMap(({ patientId, examId, kind, name, value }) =>
    kind === 'survival' && value !== null
      ? [
          {
            patientId,
            examId,
            endpoint: name.toLowerCase(),
            days: value.days,
            event: value.event ? (1 as const) : (0 as const),
            source,
          },
        ]
      : [],
  )
  for (const batch of batches(records)) await db.insertInto('survival').values(batch).execute()
}

export async function addVariables(
  db: Db,
  cohortId: number,
  variables: readonly Variable[],
): Promise<void> {
  for (const batch of batches(variables)) {
    await db
      .insertInto('variables')
      .orIgnore()
      .values(batch.map((variable) => ({ ...variable, cohortId })))
      .execute()
  }
}

/** Sets each variable's type from the newest table, unless stored values do not fit that type. */
export async function retypeVariables(
  db: Db,
  cohortId: number,
  variables: readonly Variable[],
): Promise<void> {
  const stored = await db
    .selectFrom('variables')
    .selectAll()
    .where('cohortId', '=', cohortId)
    .execute()
  const types = new Map(variables.map(({ name, type }) => [name.toLowerCase(), type]))
  for (const { id, name, type: before } of stored) {
    const type = types.get(name.toLowerCase()) ?? before
    if (type === before) continue
    const rows = await db
      .selectFrom('variableValues')
      .select('value')
      .where('variableId', '=', id)
      .execute()
    if (type === 'number' && rows.some(({ value }) => typeof JSON.parse(value) === 'string'))
      continue
    await db.updateTable('variables').set({ type }).where('id', '=', id).execute()
  }
}
