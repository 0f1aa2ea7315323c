import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Deletion } from '../../contract/api/workspace'
import { InputError } from '../../contract/errors'
import { batches } from '../../store/queries/batches'
import { rememberTrainees } from '../../store/queries/trainees'
import type { Workspace } from '../../store/workspace'
import { filesAt, namesIn, removeAll } from './files'
import { sweep } from './reclaim'

async function mentions(folder: string, codes: readonly string[]): Promise<boolean> {
  // As a run's files spell an id: in JSON quotes, which the ids of other patients cannot imitate.
  const spellings = codes.map((code) => JSON.stringify(code))
  for (const { path } of await filesAt(folder)) {
    const contents = await readFile(path)
    if (spellings.some((spelling) => contents.includes(spelling))) return true
  }
  return false
}

export async function planDeletion(
  { db, runPath }: Workspace,
  patientIds: readonly number[],
): Promise<Deletion> {
  const wanted = new Set(patientIds)
  const patients = (await db.selectFrom('patients').selectAll().execute()).filter(({ id }) =>
    wanted.has(id),
  )
  if (patients.length < wanted.size)
    throw new InputError('A patient is no longer in the workspace.')
  const used = new Set<number>()
  for (const ids of batches(patientIds)) {
    const inputs = await db
      .selectFrom('runInputs')
      .select('runId')
      .distinct()
      .where('patientId', 'in', ids)
      .execute()
    for (const { runId } of inputs) used.add(runId)
  }
  const allRuns = await db
    .selectFrom('runs')
    .leftJoin('cohorts', 'cohorts.id', 'cohortId')
    .select(({ fn }) => ['runs.id', 'runs.name', fn.coalesce('parentId', 'cohortId').as('homeId')])
    .orderBy('runs.id')
    .execute()
  const runs = []
  for (const { id, name, homeId } of allRuns) {
    // A run also names the patients that it left out.
    const codes = patients
      .filter(({ cohortId }) => homeId === null || cohortId === homeId)
      .map(({ code }) => code)
    if (used.has(id) || (codes.length > 0 && (await mentions(runPath(id), codes))))
      runs.push({ id, name })
  }
  const models = await db
    .selectFrom('models')
    .select(['id', 'name'])
    .where(
      'runId',
      'in',
      runs.map(({ id }) => id),
    )
    .execute()
  return { patients: patients.map(({ code }) => code), runs, models }
}

/** Leaves nothing of the patients in the workspace's folder: no row, volume, run, model, free page or automatic backup. */
export async function deletePatients(
  workspace: Workspace,
  patientIds: readonly number[],
): Promise<Deletion> {
  const deletion = await planDeletion(workspace, patientIds)
  await workspace.transaction(async (db) => {
    for (const { id } of deletion.runs) await rememberTrainees(db, id)
    for (const { id } of deletion.models)
      await db.deleteFrom('models').where('id', '=', id).execute()
    for (const { id } of deletion.runs) await db.deleteFrom('runs').where('id', '=', id).execute()
    // What a whole cohort gave may hold a part of any patient, and a subset's filter may name one.
    await db.deleteFrom('derived').where('examId', 'is', null).execute()
    await db.deleteFrom('features').where('examId', 'is', null).execute()
    await db
      .updateTable('cohorts')
      .set({ filter: null })
      .where('filter', 'like', '%"patient"%')
      .execute()
    for (const ids of batches(patientIds))
      await db.deleteFrom('patients').where('id', 'in', ids).execute()
  })
  const backups = join(workspace.path, 'backups')
  const automatic = (await namesIn(backups)).filter((name) => /^version-\d+\.sqlite$/.test(name))
  await removeAll(automatic.map((name) => join(backups, name)))
  await sweep(workspace)
  return deletion
}
