import { join } from 'node:path'
import type { Deletion } from '../../contract/api/workspace'
import { rememberTrainees } from '../../store/queries/trainees'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { namesIn, removeAll } from './files'
import { sweep } from './reclaim'

/** Something to be removed for good: what goes with it, and how its own rows are deleted. */
export interface Erasure {
  readonly deletion: Deletion
  readonly deleteRows: (db: Db) => Promise<void>
}

export interface StoredRun {
  readonly id: number
  readonly name: string
  readonly study: string
  /** The cohort that holds its patients. Null where it was run on a subset that is gone. */
  readonly homeId: number | null
}

/** The runs that hold something, with the models stored from them. A run cannot be changed, so it goes whole. */
export async function runsHolding(
  db: Db,
  holds: (run: StoredRun) => Promise<boolean>,
): Promise<Pick<Deletion, 'runs' | 'models'>> {
  const all = await db
    .selectFrom('runs')
    .leftJoin('cohorts', 'cohorts.id', 'cohortId')
    .select(['runs.id', 'runs.name', 'study'])
    .select(({ fn }) => fn.coalesce('parentId', 'cohortId').as('homeId'))
    .orderBy('runs.id')
    .execute()
  const runs = []
  for (const run of all) if (await holds(run)) runs.push({ id: run.id, name: run.name })
  const runIds = runs.map(({ id }) => id)
  const models = await db
    .selectFrom('models')
    .select(['id', 'name'])
    .where('runId', 'in', runIds)
    .execute()
  return { runs, models }
}

/** Leaves nothing of it in the workspace's folder: no row, volume, run, model, free page or automatic backup. */
export async function erase(
  workspace: Workspace,
  { deletion, deleteRows }: Erasure,
): Promise<Deletion> {
  await workspace.transaction(async (db) => {
    for (const { id } of deletion.runs) await rememberTrainees(db, id)
    for (const { id } of deletion.models)
      await db.deleteFrom('models').where('id', '=', id).execute()
    for (const { id } of deletion.runs) await db.deleteFrom('runs').where('id', '=', id).execute()
    // What a whole cohort gave may hold a part of any patient or variable.
    await db.deleteFrom('derived').where('examId', 'is', null).execute()
    await db.deleteFrom('features').where('examId', 'is', null).execute()
    await deleteRows(db)
  })
  const backups = join(workspace.path, 'backups')
  const automatic = (await namesIn(backups)).filter((name) => /^version-\d+\.sqlite$/.test(name))
  await removeAll(automatic.map((name) => join(backups, name)))
  await sweep(workspace)
  return deletion
}

/** A subset's filter is kept only as a record, and may name a patient or a value. */
export async function forgetFilters(db: Db, field: string): Promise<void> {
  await db
    .updateTable('cohorts')
    .set({ filter: null })
    .where('filter', 'like', `%"field":${JSON.stringify(field)}%`)
    .execute()
}
