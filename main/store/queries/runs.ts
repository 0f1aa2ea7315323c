import { InputError } from '../../contract/errors'
import type { Headline } from '../../contract/results'
import type { RunSummary } from '../../contract/run'
import type { Study } from '../../contract/study'
import type { Db, Tables } from '../tables'
import { batches } from './batches'

const summaryColumns = [
  'id',
  'name',
  'cohortId',
  'cohortName',
  'seed',
  'gyrusVersion',
  'state',
  'headline',
  'fault',
  'createdAt',
  'endedAt',
] as const

type NewRun = Pick<
  Tables['runs'],
  'name' | 'cohortId' | 'cohortName' | 'study' | 'studyKey' | 'seed' | 'gyrusVersion'
>

function summaryOf(row: Omit<RunSummary, 'headline'> & { headline: string | null }): RunSummary {
  return { ...row, headline: row.headline === null ? null : (JSON.parse(row.headline) as Headline) }
}

/**
 * Records a new run. `inputs` has the keys of the data that it reads, for every patient that its
 * files name.
 */
export async function beginRun(
  db: Db,
  run: NewRun,
  inputs: ReadonlyMap<number, readonly string[]>,
): Promise<number> {
  const { id } = await db
    .insertInto('runs')
    .values({ ...run, state: 'running' })
    .returning('id')
    .executeTakeFirstOrThrow()
  const rows = [...inputs].map(([patientId, keys]) => ({
    runId: id,
    patientId,
    keys: JSON.stringify(keys),
  }))
  for (const batch of batches(rows)) await db.insertInto('runInputs').values(batch).execute()
  return id
}

export async function endRun(
  db: Db,
  id: number,
  end: Pick<RunSummary, 'state' | 'headline' | 'fault'>,
): Promise<void> {
  const headline = end.headline && JSON.stringify(end.headline)
  await db
    .updateTable('runs')
    .set({ ...end, headline, endedAt: new Date().toISOString() })
    .where('id', '=', id)
    .execute()
}

/** The latest first. */
export async function listRuns(db: Db): Promise<RunSummary[]> {
  return (await db.selectFrom('runs').select(summaryColumns).orderBy('id', 'desc').execute()).map(
    summaryOf,
  )
}

export async function requireRun(db: Db, id: number): Promise<RunSummary> {
  const row = await db
    .selectFrom('runs')
    .select(summaryColumns)
    .where('id', '=', id)
    .executeTakeFirst()
  if (!row) throw new InputError(`The workspace has no run ${id}. Look in its list of runs.`)
  return summaryOf(row)
}

/** A run's study from the database. It is available even if the run never wrote its folder. */
export async function studyOfRun(db: Db, id: number): Promise<Study> {
  await requireRun(db, id)
  const row = await db
    .selectFrom('runs')
    .select('study')
    .where('id', '=', id)
    .executeTakeFirstOrThrow()
  return JSON.parse(row.study) as Study
}

export async function inputsOfRun(
  db: Db,
  id: number,
): Promise<Map<number, { code: string; keys: string[] }>> {
  const rows = await db
    .selectFrom('runInputs')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select(['patientId', 'code', 'keys'])
    .where('runId', '=', id)
    .execute()
  return new Map(
    rows.map(({ patientId, code, keys }) => [
      patientId,
      { code, keys: JSON.parse(keys) as string[] },
    ]),
  )
}

export async function deleteRun(db: Db, id: number): Promise<void> {
  await db.deleteFrom('runs').where('id', '=', id).execute()
}
