import type { Selectable } from 'kysely'
import type { SegmentationSummary, StoredSegmentation } from '../../contract/cohort'
import type { Db, Tables } from '../tables'

export type NewSegmentation = Pick<StoredSegmentation, 'kind' | 'reader' | 'key' | 'summary'> & {
  readonly sequence?: string | null
}

export function toSegmentation({
  examId: _examId,
  volumeKey,
  summary,
  ...row
}: Selectable<Tables['segmentations']>): StoredSegmentation {
  return { ...row, key: volumeKey, summary: JSON.parse(summary) as SegmentationSummary }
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

/** Adds the reader's next version. Its volume must be in place already. */
export async function addSegmentation(
  db: Db,
  examId: number,
  { kind, reader, key, summary, sequence }: NewSegmentation,
  origin: StoredSegmentation['origin'],
): Promise<StoredSegmentation> {
  const row = await db
    .insertInto('segmentations')
    .values((query) => ({
      examId,
      kind,
      reader,
      sequence,
      origin,
      volumeKey: key,
      summary: JSON.stringify(summary),
      version: query
        .selectFrom('segmentations')
        .select((earlier) => earlier(earlier.fn.countAll<number>(), '+', 1).as('version'))
        .where((earlier) => earlier.and({ examId, kind, reader })),
    }))
    .returningAll()
    .executeTakeFirstOrThrow()
  return toSegmentation(row)
}

/** Says whether the names or colours were other than these. */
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
