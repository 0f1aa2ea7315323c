import { join } from 'node:path'
import type { FileCount } from '../../contract/api/workspace'
import { ignoreDiskFull } from '../../store/faults'
import { batches } from '../../store/queries/batches'
import { volumesInUse } from '../../store/queries/volumes'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { draftKeysIn } from '../viewing/edits'
import { namesIn, removeAll } from './files'
import { requireWritable } from './opening'

/**
 * Only files with names that Gyrus gives are removed, since a user may keep other files in these
 * folders.
 */
const keyed = /^([0-9a-f]{32})\./

/**
 * Removes the files that no database row refers to. This writes nothing, so it works on a full
 * disk.
 */
async function removeUnusedFiles({ db, path }: Workspace): Promise<FileCount> {
  const idsOf = async (table: 'runs' | 'models'): Promise<string[]> =>
    (await db.selectFrom(table).select('id').execute()).map(({ id }) => String(id))
  const folders = [
    { folder: 'volumes', pattern: keyed, kept: [...(await volumesInUse(db)).keys()] },
    {
      folder: 'derived',
      pattern: keyed,
      kept: (await db.selectFrom('derived').select('key').execute()).map(({ key }) => key),
    },
    { folder: 'runs', pattern: /^(\d+)$/, kept: await idsOf('runs') },
    { folder: 'models', pattern: /^(\d+)\.gyrus/, kept: await idsOf('models') },
  ]
  const unused: string[] = []
  for (const { folder, pattern, kept } of folders) {
    const inUse = new Set(kept)
    for (const name of await namesIn(join(path, folder))) {
      const owner = pattern.exec(name)?.[1]
      if (owner && (!inUse.has(owner) || name.endsWith('.partial')))
        unused.push(join(path, folder, name))
    }
  }
  return removeAll(unused)
}

/** Shrinks the database file. This temporarily needs disk space for a second copy. */
async function compact({ db, execute }: Workspace): Promise<void> {
  await db
    .deleteFrom('featureLists')
    .where('key', 'not in', db.selectFrom('features').select('listKey'))
    .where('key', 'not in', db.selectFrom('importedFeatures').select('listKey'))
    .execute()
  await execute('vacuum')
  await execute('pragma wal_checkpoint(truncate)')
}

/** Removes unused files and shrinks the database. No other task may be running. */
export async function removeUnusedAndCompact(workspace: Workspace): Promise<FileCount> {
  const removed = await removeUnusedFiles(workspace)
  await compact(workspace)
  return removed
}

/**
 * The files can be removed before their rows, since a cache entry with a missing volume counts as
 * absent.
 */
async function removeCachedVolumes(
  { db, volumePath }: Workspace,
  drafts: ReadonlySet<string>,
): Promise<FileCount> {
  const rows = await db.selectFrom('derivedVolumes').selectAll().execute()
  const drafted = new Set(
    rows.filter(({ derivedKey }) => drafts.has(derivedKey)).map(({ volumeKey }) => volumeKey),
  )
  const cached = [...(await volumesInUse(db)).values()].filter(
    ({ key, kind }) => kind === 'derived' && !drafted.has(key),
  )
  return removeAll(cached.map(({ key }) => volumePath(key)))
}

function clearCache(workspace: Workspace, drafts: ReadonlySet<string>): Promise<void> {
  return workspace.transaction(async (db) => {
    const entries = await db.selectFrom('derived').select('key').execute()
    for (const keys of batches(entries.map(({ key }) => key).filter((key) => !drafts.has(key))))
      await db.deleteFrom('derived').where('key', 'in', keys).execute()
    await db.deleteFrom('features').execute()
  })
}

/** Frees disk space. Files are removed first, to make room for database writes on a full disk. */
export async function reclaim(context: Context, cache: boolean): Promise<FileCount> {
  const workspace = requireWritable(context)
  // Keep the drafts. They are stored with the cache entries, but cannot be computed again.
  const drafts = await draftKeysIn(workspace.db)
  const counts = [await removeUnusedFiles(workspace)]
  if (cache) counts.push(await removeCachedVolumes(workspace, drafts))
  try {
    if (cache) await clearCache(workspace, drafts)
    counts.push(await removeUnusedFiles(workspace))
    await compact(workspace)
  } catch (error) {
    ignoreDiskFull(error)
    context.note(
      'The disk is still too full to shrink the database. Free some more space, and reclaim again.',
    )
  }
  return counts.reduce((sum, { files, bytes }) => ({
    files: sum.files + files,
    bytes: sum.bytes + bytes,
  }))
}
