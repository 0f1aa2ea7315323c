import {
  adoptLabels,
  type CohortLabel,
  type ListedLabel,
  clearInferredNames,
} from '../../rules/labels'
import type { Db } from '../tables'

/** A cohort's labels, in order of value. `cohortId` must not be a subset's id. */
export async function labelsOfCohort(db: Db, cohortId: number): Promise<ListedLabel[]> {
  const rows = await db
    .selectFrom('labels')
    .select(['value', 'name', 'colour', 'declared'])
    .where('cohortId', '=', cohortId)
    .orderBy('value')
    .execute()
  return rows.map(({ value, name, colour, declared }) => ({
    value,
    name,
    ...(colour && { colour }),
    ...(declared === 1 && { declared: true }),
  }))
}

export async function saveCohortLabels(
  db: Db,
  cohortId: number,
  list: readonly ListedLabel[],
): Promise<void> {
  await db.deleteFrom('labels').where('cohortId', '=', cohortId).execute()
  const rows = list.map(({ value, name, colour = null, declared }) => ({
    cohortId,
    value,
    name,
    colour,
    declared: declared ? (1 as const) : (0 as const),
  }))
  if (rows.length > 0) await db.insertInto('labels').values(rows).execute()
}

/**
 * Gives a mask's labels the names and colours in its cohort's list, and adds any new labels to that
 * list.
 */
export async function adoptIntoCohort<L extends CohortLabel>(
  db: Db,
  examId: number,
  labels: readonly L[],
  isImported: boolean,
): Promise<L[]> {
  const { cohortId } = await db
    .selectFrom('exams')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select('cohortId')
    .where('exams.id', '=', examId)
    .executeTakeFirstOrThrow()
  const known = await labelsOfCohort(db, cohortId)
  const adopted = adoptLabels(isImported ? clearInferredNames(known, labels) : known, labels)
  if (JSON.stringify(adopted.list) !== JSON.stringify(known))
    await saveCohortLabels(db, cohortId, adopted.list)
  return adopted.labels
}
