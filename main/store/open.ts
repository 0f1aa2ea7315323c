import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, open, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { CompiledQuery } from 'kysely'
import { InputError } from '../contract/errors'
import { connect } from './driver'
import { ignoreDiskFull, WorkspaceInUse } from './faults'
import { type Migration, migrations } from './migrations'
import type { Db } from './tables'
import { databaseName, volumePathIn, type Workspace } from './workspace'

/** "Gyrs" in ASCII, in the header of the database file. */
const applicationId = 0x47797273

async function execute<Row>(db: Db, statement: string, parameters?: unknown[]): Promise<Row[]> {
  return (await db.executeQuery<Row>(CompiledQuery.raw(statement, parameters))).rows
}

/** Tries a real write, since `fs.access` ignores Windows's access lists. */
async function isWritable(path: string): Promise<boolean> {
  try {
    await rmdir(await mkdtemp(join(path, '.gyrus-')))
    for (const name of [databaseName, `${databaseName}-wal`])
      await (await open(join(path, name), 'r+')).close()
    return true
  } catch (error) {
    return !['EACCES', 'EPERM', 'EROFS'].includes((error as NodeJS.ErrnoException).code ?? '')
  }
}

async function versionOf(db: Db, path: string, newest: number): Promise<number> {
  const [{ version, application, tables }] = await execute<
    Record<'version' | 'application' | 'tables', number>
  >(
    db,
    `select user_version as version, application_id as application,
      (select count(*) from sqlite_schema) as tables from pragma_user_version, pragma_application_id`,
  )
  if (tables > 0 && application !== applicationId) {
    throw new InputError(
      `${join(path, databaseName)} was not made by Gyrus. Choose another folder.`,
    )
  }
  if (version > newest) {
    throw new InputError(
      `${path} was saved by a newer Gyrus (workspace version ${version}; this one reads up to ${newest}). Update Gyrus to open it.`,
    )
  }
  return version
}

async function migrate(
  db: Db,
  path: string,
  from: number,
  steps: readonly Migration[],
): Promise<void> {
  if (from > 0) {
    const backupPath = join(path, 'backups', `version-${from}.sqlite`)
    await mkdir(join(path, 'backups'), { recursive: true })
    await rm(backupPath, { force: true })
    await execute(db, 'vacuum into ?', [backupPath])
  }
  for (let version = from; version < steps.length; version++) {
    await db.transaction().execute(async (transaction) => {
      for (const step of steps[version])
        await (typeof step === 'string' ? execute(transaction, step) : step(transaction))
      await execute(transaction, `pragma application_id = ${applicationId}`)
      await execute(transaction, `pragma user_version = ${version + 1}`)
    })
  }
}

async function prepare(
  db: Db,
  path: string,
  readOnly: boolean,
  steps: readonly Migration[],
): Promise<void> {
  const version = await versionOf(db, path, steps.length)
  if (readOnly) {
    if (version === steps.length) return
    throw new InputError(
      `${path} is read-only and must be upgraded for this Gyrus. Copy it to a folder that you can write to.`,
    )
  }
  // On a full disk a workspace must still open, so that it can be read, copied and cleared.
  for (const pragma of [
    'journal_mode = wal',
    'synchronous = full',
    'foreign_keys = on',
    'secure_delete = on',
  ]) {
    await execute(db, `pragma ${pragma}`).catch(ignoreDiskFull)
  }
  if (version < steps.length) await migrate(db, path, version, steps)
  // We hold the lock, so a run that is still marked as running was interrupted.
  await db
    .updateTable('runs')
    .set({
      state: 'failed',
      fault: 'Gyrus stopped before the run ended. Run the study again to resume.',
    })
    .where('state', '=', 'running')
    .execute()
    .catch(ignoreDiskFull)
}

/**
 * Opens a database read-only. A killed process leaves a write-ahead log, which SQLite reads only
 * under a lock that a reader cannot take. So check that no other process has the lock, then open
 * without locking.
 */
async function connectToRead(databasePath: string): Promise<Db> {
  const db = await connect(databasePath, 'read')
  if (!existsSync(`${databasePath}-wal`)) return db
  await execute(db, 'pragma user_version')
    .catch((error: unknown) => {
      if (error instanceof WorkspaceInUse) throw error
    })
    .finally(() => db.destroy())
  return connect(databasePath, 'read-unlocked')
}

/**
 * Opens the workspace in an existing folder, and creates its database if needed. With `untouched`,
 * it is neither written nor upgraded, and can only be copied.
 */
export async function openWorkspace(
  path: string,
  { untouched = false, steps = migrations } = {},
): Promise<Workspace> {
  const databasePath = join(path, databaseName)
  const readOnly = untouched || !(await isWritable(path))
  if (readOnly && !existsSync(databasePath)) {
    throw new InputError(`${path} is read-only. Choose a folder that you can write to.`)
  }
  const db = await (readOnly ? connectToRead(databasePath) : connect(databasePath, 'write'))
  try {
    await (untouched ? versionOf(db, path, steps.length) : prepare(db, path, readOnly, steps))
  } catch (error) {
    await db.destroy()
    throw error
  }
  const volumesPath = join(path, 'volumes')
  let closing: Promise<void> | undefined
  const close = async (): Promise<void> => {
    // Merge the write-ahead log, so that a closed database is one file that can be read from a
    // read-only disk. If this fails, as on a full disk, the log is read at the next opening.
    if (!readOnly) await execute(db, 'pragma journal_mode = delete').catch(() => undefined)
    await db.destroy()
  }
  return {
    path,
    readOnly,
    db,
    transaction: (work) => db.transaction().execute(work),
    execute: (statement, parameters) => execute(db, statement, parameters),
    volumesPath,
    volumePath: (key) => volumePathIn(path, key),
    derivedPath: (key, extension) => join(path, 'derived', `${key}${extension}`),
    runPath: (runId) => join(path, 'runs', String(runId)),
    modelPath: (modelId) => join(path, 'models', `${modelId}.gyrus`),
    segmenterPath: (fingerprint) =>
      join(path, 'segmenters', `${fingerprint.slice(0, 32)}.gyrus-segmenter`),
    close: () => (closing ??= close()),
  }
}
