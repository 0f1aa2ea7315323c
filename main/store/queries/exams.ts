import type { CohortName, Scan } from '../../contract/cohort'
import type { Db } from '../tables'
import { batches } from './batches'
import { owningCohortId } from './cohorts'
import type { NewSegmentation } from './segmentations'

export type NewScan = Pick<Scan, 'sequence' | 'key' | 'summary' | 'tags'>

export async function patientIdsOf(db: Db, cohort: CohortName): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('patients')
    .select(['code', 'id'])
    .where('cohortId', '=', owningCohortId(cohort))
    .execute()
  return new Map(rows.map(({ code, id }) => [code, id]))
}

/** Adds patients to a cohort by code. Returns the ids of all the patients of its owning cohort. */
export async function addPatients(
  db: Db,
  cohort: CohortName,
  codes: readonly string[],
): Promise<Map<string, number>> {
  const known = await patientIdsOf(db, cohort)
  const fresh = [...new Set(codes)].filter((code) => !known.has(code))
  for (const batch of batches(fresh)) {
    await db
      .insertInto('patients')
      .values(batch.map((code) => ({ cohortId: owningCohortId(cohort), code })))
      .execute()
  }
  const ids = await patientIdsOf(db, cohort)
  const members = [...new Set([cohort.id, owningCohortId(cohort)])].flatMap((cohortId) =>
    codes.map((code) => ({ cohortId, patientId: ids.get(code) ?? 0 })),
  )
  for (const batch of batches(members))
    await db.insertInto('members').orIgnore().values(batch).execute()
  return ids
}

/** Stores a patient's exams in this order, and returns their ids by name. */
export async function saveExams(
  db: Db,
  patientId: number,
  names: readonly string[],
): Promise<Map<string, number>> {
  const ids = new Map<string, number>()
  for (const batch of batches(names.map((name, position) => ({ patientId, name, position })))) {
    const saved = await db
      .insertInto('exams')
      .values(batch)
      .onConflict((conflict) =>
        conflict
          .columns(['patientId', 'name'])
          .doUpdateSet((row) => ({ position: row.ref('excluded.position') })),
      )
      .returning(['id', 'name'])
      .execute()
    for (const { id, name } of saved) ids.set(name, id)
  }
  return ids
}

/** Stores a scan. Replacing it with a different image also clears its manual alignment. */
export async function saveScan(db: Db, examId: number, scan: NewScan): Promise<void> {
  const { sequence, key: volumeKey, summary, tags } = scan
  const image = {
    volumeKey,
    summary: JSON.stringify(summary),
    tags: JSON.stringify(tags),
    adjustment: null,
  }
  await db
    .insertInto('scans')
    .values({ examId, sequence, ...image })
    .onConflict((conflict) =>
      conflict
        .columns(['examId', 'sequence'])
        .doUpdateSet(image)
        .where('scans.volumeKey', '!=', volumeKey),
    )
    .execute()
}

const placeOf = (
  examId: number,
  { kind, reader }: Pick<NewSegmentation, 'kind' | 'reader'>,
): string => `${examId} ${kind} ${reader}`

/** The key of the mask that was last imported for each exam and reader, for `isNewMask`. */
export async function lastImportedMasks(db: Db, cohortId: number): Promise<Map<string, string>> {
  const rows = await db
    .selectFrom('segmentations')
    .innerJoin('exams', 'exams.id', 'examId')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select(['examId', 'kind', 'reader', 'volumeKey'])
    .where('cohortId', '=', cohortId)
    .where('origin', '=', 'import')
    .orderBy('segmentations.id')
    .execute()
  return new Map(rows.map((row) => [placeOf(row.examId, row), row.volumeKey]))
}

/**
 * Compares with the last import and not the latest version, so that importing again does not hide a
 * later edit.
 */
export function isNewMask(
  imported: ReadonlyMap<string, string>,
  examId: number,
  mask: NewSegmentation,
): boolean {
  return imported.get(placeOf(examId, mask)) !== mask.key
}
