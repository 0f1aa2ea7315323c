import type { SegmenterSummary } from '../../contract/segmenting'
import type { Db } from '../tables'

/** Oldest first. */
export async function listSegmenters(db: Db): Promise<SegmenterSummary[]> {
  const rows = await db.selectFrom('segmenters').select('summary').orderBy('createdAt').execute()
  return rows.map(({ summary }) => JSON.parse(summary) as SegmenterSummary)
}

export async function insertSegmenter(db: Db, summary: SegmenterSummary): Promise<void> {
  const row = { id: summary.id, summary: JSON.stringify(summary) }
  await db.insertInto('segmenters').orIgnore().values(row).execute()
}

export async function deleteSegmenter(db: Db, id: string): Promise<void> {
  await db.deleteFrom('segmenters').where('id', '=', id).execute()
}
