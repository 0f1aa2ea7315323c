import type { Insertable, Selectable } from 'kysely'
import type { Db, Tables } from '../tables'

export type Review = Selectable<Tables['reviews']>

/** By exam id. */
export async function listReviews(db: Db): Promise<Map<number, Review>> {
  const rows = await db.selectFrom('reviews').selectAll().execute()
  return new Map(rows.map((row) => [row.examId, row]))
}

export function findReview(db: Db, examId: number): Promise<Review | undefined> {
  return db.selectFrom('reviews').selectAll().where('examId', '=', examId).executeTakeFirst()
}

export async function saveReview(db: Db, review: Insertable<Tables['reviews']>): Promise<void> {
  await db.replaceInto('reviews').values(review).execute()
}

export async function deleteReview(db: Db, examId: number): Promise<void> {
  await db.deleteFrom('reviews').where('examId', '=', examId).execute()
}
