import type { CohortName } from '../../contract/cohort'
import type { Condition } from '../../contract/cohort-filter'
import { InputError } from '../../contract/errors'
import { filterRows } from '../../rules/filter-cohort'
import { listingOf } from '../../rules/list-cohort'
import { batches } from '../../store/queries/batches'
import {
  type CohortChoice,
  findCohort,
  owningCohortId,
  requireCohort,
} from '../../store/queries/cohorts'
import { readCohort } from '../../store/queries/load-cohort'
import type { Db } from '../../store/tables'

export interface SubsetRequest {
  readonly cohort?: CohortChoice
  readonly name: string
  readonly filter: readonly Condition[]
  readonly patientIds?: readonly number[]
}

export async function requireFreeName(db: Db, name: string, ownId?: number): Promise<void> {
  const taken = await findCohort(db, name)
  if (taken && taken.id !== ownId)
    throw new InputError(`There is a cohort named "${name}" already. Choose another name.`)
}

/** Creates a subset of the patients who match now. Later edits do not change its members. */
export async function createSubset(
  db: Db,
  { cohort: choice, name, filter, patientIds }: SubsetRequest,
): Promise<CohortName & { patients: number }> {
  const cohort = await requireCohort(db, choice)
  await requireFreeName(db, name)
  const chosen = patientIds && new Set(patientIds)
  const rows = filterRows(listingOf(await readCohort(db, cohort)), filter).filter(
    ({ id }) => chosen?.has(id) ?? true,
  )
  if (rows.length === 0)
    throw new InputError(`No patient of ${cohort.name} matches, so no subset was made.`)
  const subset = await db
    .insertInto('cohorts')
    .values({ name, parentId: owningCohortId(cohort), filter: JSON.stringify(filter) })
    .returning(['id', 'name', 'parentId'])
    .executeTakeFirstOrThrow()
  // Do not copy the parent cohort's exclusions: they already apply to its subsets.
  const members = rows.map(({ id, exclusion }) => ({
    cohortId: subset.id,
    patientId: id,
    exclusion: cohort.parentId === null ? null : exclusion,
  }))
  for (const batch of batches(members)) await db.insertInto('members').values(batch).execute()
  return { ...subset, patients: rows.length }
}

/** Excludes patients from a cohort. A null reason includes them again. */
export async function setExclusion(
  db: Db,
  choice: CohortChoice,
  patientIds: readonly number[],
  reason: string | null,
): Promise<void> {
  const cohort = await requireCohort(db, choice)
  for (const ids of batches(patientIds)) {
    await db
      .updateTable('members')
      .set({ exclusion: reason })
      .where('cohortId', '=', cohort.id)
      .where('patientId', 'in', ids)
      .execute()
    if (reason !== null) continue
    const atHome = await db
      .selectFrom('members')
      .select('patientId')
      .where('cohortId', '=', owningCohortId(cohort))
      .where('patientId', 'in', ids)
      .where('exclusion', 'is not', null)
      .executeTakeFirst()
    if (atHome)
      throw new InputError(
        `A patient is excluded from the whole cohort, not only from ${cohort.name}. Include them there.`,
      )
  }
}
