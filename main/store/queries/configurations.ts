import type { Db } from '../tables'

/** The distinct studies that have given results on a run's cohort, counting that run's own. */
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
