import type { Selectable } from 'kysely'
import type { SegmentationSummary, StoredSegmentation } from '../../contract/cohort'
import type { Db, Tables } from '../tables'
import { adoptIntoCohort } from './labels'

export type NewSegmentation = Pick<StoredSegmentation, 'kind' | 'reader' | 'key' | 'summary'> & {
  readonly sequence?: string | null
}

export function toSegmentation({
  examId: _examId,
  volumeKey,
  summary,
  accepted,
  ...row
}: Selectable<Tables['segmentations']>): StoredSegmentation {
  return {
    ...row,
    key: volumeKey,
    accepted: accepted === 1,
    summary: JSON.parse(summary) as SegmentationSummary,
  }
}

/** Every version of every reader, oldest first. */
export async function segmentationVersions(db: Db, examId: number): Promise<StoredSegmentation[]> {
  const rows = await db
    .selectFrom('segmentations')
    .selectAll()
    .where('examId', '=', examId)
    .orderBy('id')
    .execute()
  return rows.map(toSegmentation)
}

/**
 * Adds the reader's next version. Its volume must already be stored. A tumour mask takes the names
 * and colours of its cohort's labels. Call it in a transaction.
 */
export async function addSegmentation(
  db: Db,
  examId: number,
  { kind, reader, key, summary, sequence }: NewSegmentation,
  origin: StoredSegmentation['origin'],
): Promise<StoredSegmentation> {
  const labels =
    kind === 'tumour'
      ? await adoptIntoCohort(db, examId, summary.labels, origin === 'import')
      : summary.labels
  const row = await db
    .insertInto('segmentations')
    .values((query) => ({
      examId,
      kind,
      reader,
      sequence,
      origin,
      volumeKey: key,
      summary: JSON.stringify({ ...summary, labels }),
      version: query
        .selectFrom('segmentations')
        .select((earlier) => earlier(earlier.fn.countAll<number>(), '+', 1).as('version'))
        .where((earlier) => earlier.and({ examId, kind, reader })),
    }))
    .returningAll()
    .executeTakeFirstOrThrow()
  return toSegmentation(row)
}

/** Every version of a cohort's tumour masks. `cohortId` must not be a subset's id. */
export async function tumourVersions(
  db: Db,
  cohortId: number,
): Promise<(StoredSegmentation & { examId: number })[]> {
  const rows = await db
    .selectFrom('segmentations')
    .innerJoin('exams', 'exams.id', 'examId')
    .innerJoin('patients', 'patients.id', 'exams.patientId')
    .selectAll('segmentations')
    .where('patients.cohortId', '=', cohortId)
    .where('kind', '=', 'tumour')
    .orderBy('segmentations.id')
    .execute()
  return rows.map((row) => ({ ...toSegmentation(row), examId: row.examId }))
}

export async function setAccepted(db: Db, id: number, accepted: boolean): Promise<void> {
  await db
    .updateTable('segmentations')
    .set({ accepted: accepted ? 1 : 0 })
    .where('id', '=', id)
    .execute()
}

/** Stores a mask's label names and colours. Returns whether they changed. */
export async function saveLabels(
  db: Db,
  { id, summary }: StoredSegmentation,
  labels: SegmentationSummary['labels'],
): Promise<boolean> {
  if (JSON.stringify(labels) === JSON.stringify(summary.labels)) return false
  await db
    .updateTable('segmentations')
    .set({ summary: JSON.stringify({ ...summary, labels }) })
    .where('id', '=', id)
    .execute()
  return true
}
