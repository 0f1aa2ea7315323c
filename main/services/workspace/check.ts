import { existsSync } from 'node:fs'
import { utimes } from 'node:fs/promises'
import { type CheckResult, type Problem, repairWorkspace } from '../../contract/api/workspace'
import { InputError } from '../../contract/errors'
import { examsUsingVolume, type VolumeUse, volumesInUse } from '../../store/queries/volumes'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { readRunFile } from '../studies/run-folder'
import { remove } from './files'

async function databaseProblems({ execute }: Workspace): Promise<Problem[]> {
  const pages = await execute<{ integrity_check: string }>('pragma integrity_check(5)')
  const orphans = await execute<{ table: string }>('pragma foreign_key_check')
  return [
    ...pages.map((row) => row.integrity_check).filter((finding) => finding !== 'ok'),
    ...new Set(orphans.map(({ table }) => `rows of ${table} refer to rows that are missing`)),
  ].map((finding) => ({
    subjects: [],
    message: `The database is damaged (${finding}). Restore a backup.`,
  }))
}

/** Volumes are gzipped, so reading one also tests its checksum. */
async function volumeProblem(
  context: Context,
  workspace: Workspace,
  { key, kind }: VolumeUse,
  repair: boolean,
): Promise<Problem | null> {
  const path = workspace.volumePath(key)
  const missing = !existsSync(path)
  // A missing derived volume is not a problem: the next run makes it again.
  if (
    missing
      ? kind === 'derived'
      : (await context.run('tables.checkVolume', { path, kind })) === null
  )
    return null
  if (repair) await remove(path)
  // An import skips a volume whose file times are unchanged, so touch this damaged file.
  else if (!missing && !workspace.readOnly) await utimes(path, new Date(), new Date())
  const remedy =
    kind === 'derived'
      ? 'The next run makes it again.'
      : 'Import its source again, or copy the file from a backup.'
  const state = missing
    ? 'is missing.'
    : repair
      ? 'was damaged, and is removed.'
      : 'is damaged, and must first be removed.'
  return {
    subjects: await examsUsingVolume(workspace.db, key),
    message: `The ${kind === 'derived' ? 'derived volume' : kind} ${path} ${state} ${remedy}`,
    ...(!missing && !repair && { remedies: [repairWorkspace] }),
  }
}

function isUnreadable(reading: Promise<unknown>): Promise<boolean> {
  return reading.then(
    () => false,
    (error: unknown) => {
      if (error instanceof InputError) return true
      throw error
    },
  )
}

export async function checkWorkspace(
  context: Context,
  workspace: Workspace,
  repair: boolean,
): Promise<CheckResult> {
  const problems = await databaseProblems(workspace)
  const volumes = [...(await volumesInUse(workspace.db)).values()]
  const results = await eachCase(
    context,
    'Reading volumes',
    volumes,
    ({ key }) => key,
    (volume) => volumeProblem(context, workspace, volume, repair),
  )
  for (const { value, failure } of results) {
    if (value) problems.push(value)
    if (failure)
      problems.push({
        subjects: [],
        message: `The volume ${failure.subject} could not be checked: ${failure.message}`,
      })
  }
  for (const { id, name, headline } of await workspace.db
    .selectFrom('runs')
    .select(['id', 'name', 'headline'])
    .where('state', '=', 'done')
    .execute()) {
    // A run with no outcome has no headline and no results.json, only the report's facts.
    const files = ['plan', 'account', headline === null ? 'facts' : 'results'] as const
    const reading = Promise.all(files.map((file) => readRunFile(workspace, id, file)))
    if (await isUnreadable(reading))
      problems.push({
        subjects: [],
        message: `The files of run ${id} (${name}) are missing or damaged. Run its study again, or restore a backup.`,
      })
  }
  for (const { id, name } of await workspace.db
    .selectFrom('models')
    .select(['id', 'name'])
    .execute()) {
    if (await isUnreadable(context.run('models.inspect', { path: workspace.modelPath(id) })))
      problems.push({
        subjects: [],
        message: `The file of the model "${name}" is missing or damaged. Restore a backup.`,
      })
  }
  return { volumes: volumes.length, problems }
}
