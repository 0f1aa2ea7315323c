import type { Db } from '../tables'

/** Counts the distinct studies that have results on a run's cohort, including this run's study. */
export async function countConfigurations(
  db: Db,
  runId: number,
  cohortId: number,
): Promise<number> {
  const keys = await db
    .selectFrom('runs')
    .select('studyKey')
    .distinct()
    .where('cohortId', '=', cohortId)
    .where((run) => run.or([run('state', '=', 'done'), run('id', '=', runId)]))
    .execute()
  return keys.length
}
