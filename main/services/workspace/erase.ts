import { join } from 'node:path'
import type { Deletion } from '../../contract/api/workspace'
import { rememberTrainees } from '../../store/queries/trainees'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { namesIn, removeAll } from './files'
import { removeUnusedAndCompact } from './reclaim'

/**
 * A planned permanent deletion: everything that it removes, and a function that deletes its rows.
 */
export interface Erasure {
  readonly deletion: Deletion
  readonly deleteRows: (db: Db) => Promise<void>
}

export interface StoredRun {
  readonly id: number
  readonly name: string
  readonly study: string
  /**
   * The cohort that owns the run's patients. Null if the run used a subset that has been removed.
   */
  readonly homeId: number | null
}

/**
 * The runs for which `holds` is true, and their models. A run cannot be edited, so the whole run is
 * deleted.
 */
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

/**
 * Deletes the data permanently: rows, volumes, runs, models, free database pages and automatic
 * backups.
 */
export async function erase(
  workspace: Workspace,
  { deletion, deleteRows }: Erasure,
): Promise<Deletion> {
  await workspace.transaction(async (db) => {
    for (const { id } of deletion.runs) await rememberTrainees(db, id)
    for (const { id } of deletion.models)
      await db.deleteFrom('models').where('id', '=', id).execute()
    for (const { id } of deletion.runs) await db.deleteFrom('runs').where('id', '=', id).execute()
    // Cache entries that belong to no exam were computed from a whole cohort, and may contain the
    // deleted data.
    await db.deleteFrom('derived').where('examId', 'is', null).execute()
    await db.deleteFrom('features').where('examId', 'is', null).execute()
    await deleteRows(db)
  })
  const backups = join(workspace.path, 'backups')
  const automatic = (await namesIn(backups)).filter((name) => /^version-\d+\.sqlite$/.test(name))
  await removeAll(automatic.map((name) => join(backups, name)))
  await removeUnusedAndCompact(workspace)
  return deletion
}

/**
 * Clears the subsets' filters that use `field`. They are only a record, and may contain a patient's
 * id or a value.
 */
export async function forgetFilters(db: Db, field: string): Promise<void> {
  await db
    .updateTable('cohorts')
    .set({ filter: null })
    .where('filter', 'like', `%"field":${JSON.stringify(field)}%`)
    .execute()
}
