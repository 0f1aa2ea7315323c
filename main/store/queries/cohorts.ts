import { type CohortName, defaultCohortName, type Pseudonymisation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { isAppliedCohort } from '../../rules/cohort-names'
import type { Db } from '../tables'

/**
 * A cohort's id or name. Undefined means the workspace's only cohort, not counting subsets and
 * cohorts made for predictions.
 */
export type CohortChoice = number | string | undefined

export function listCohorts(db: Db): Promise<CohortName[]> {
  return db.selectFrom('cohorts').select(['id', 'name', 'parentId']).orderBy('id').execute()
}

/** The cohort that owns a cohort's patients and variables: itself, unless it is a subset. */
export function owningCohortId({ id, parentId }: CohortName): number {
  return parentId ?? id
}

function matching(cohorts: readonly CohortName[], choice: CohortChoice): CohortName[] {
  const hasOwn = cohorts.some(({ name }) => !isAppliedCohort(name))
  return cohorts.filter(({ id, name, parentId }) => {
    if (choice === undefined) return parentId === null && !(hasOwn && isAppliedCohort(name))
    return typeof choice === 'number' ? id === choice : name.toLowerCase() === choice.toLowerCase()
  })
}

export async function findCohort(db: Db, choice: CohortChoice): Promise<CohortName | undefined> {
  const found = matching(await listCohorts(db), choice)
  if (found.length > 1) {
    const names = found.map(({ name }) => name).join(', ')
    throw new InputError(`The workspace has several cohorts (${names}).`, {
      action: 'Name one',
      setting: 'cohort',
    })
  }
  return found.at(0)
}

export async function requireCohort(db: Db, choice: CohortChoice): Promise<CohortName> {
  const cohort = await findCohort(db, choice)
  if (cohort) return cohort
  const names = (await listCohorts(db)).map(({ name }) => name).join(', ')
  throw new InputError(
    names === ''
      ? 'The workspace has no cohort yet. Import a manifest or a folder first.'
      : `The workspace has no cohort "${choice}". It has: ${names}.`,
  )
}

/** The cohort that an import goes into. It is created if it does not exist. */
export async function findOrCreateCohort(db: Db, choice: CohortChoice): Promise<CohortName> {
  if (typeof choice === 'number') return requireCohort(db, choice)
  return (
    (await findCohort(db, choice)) ??
    db
      .insertInto('cohorts')
      .values({ name: choice ?? defaultCohortName })
      .returning(['id', 'name', 'parentId'])
      .executeTakeFirstOrThrow()
  )
}

export async function pseudonymisationOf(db: Db, id: number): Promise<Pseudonymisation | null> {
  const { by, keyFingerprint } = await db
    .selectFrom('cohorts')
    .select(['pseudonymisedBy as by', 'keyFingerprint'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow()
  return by && { by, keyFingerprint }
}

export async function savePseudonymisation(
  db: Db,
  id: number,
  state: Pseudonymisation | null,
): Promise<void> {
  if (!state) return
  const { by: pseudonymisedBy, keyFingerprint } = state
  await db
    .updateTable('cohorts')
    .set({ pseudonymisedBy, keyFingerprint })
    .where('id', '=', id)
    .execute()
}

export function cohortSummaries(db: Db): Promise<(CohortName & { patients: number })[]> {
  return db
    .selectFrom('cohorts')
    .leftJoin('members', 'cohortId', 'id')
    .select(({ fn }) => ['id', 'name', 'parentId', fn.count<number>('patientId').as('patients')])
    .groupBy('id')
    .orderBy('id')
    .execute()
}

/** The code of each of a cohort's patients, by id. */
export async function codesOf(db: Db, cohortId: number): Promise<Map<number, string>> {
  const rows = await db
    .selectFrom('members')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select(['id', 'code'])
    .where('members.cohortId', '=', cohortId)
    .execute()
  return new Map(rows.map(({ id, code }) => [id, code]))
}

/** The names of a cohort's survival endpoints, or of one patient's if `onlyId` is given. */
export async function endpointsOf(db: Db, cohortId: number, onlyId?: number): Promise<string[]> {
  const rows = await db
    .selectFrom('survival')
    .innerJoin('members', 'members.patientId', 'survival.patientId')
    .select('endpoint')
    .distinct()
    .where('cohortId', '=', cohortId)
    .$if(onlyId !== undefined, (query) => query.where('members.patientId', '=', onlyId ?? 0))
    .execute()
  return rows.map(({ endpoint }) => endpoint).sort()
}
