import { join } from 'node:path'
import type { FileCount } from '../../contract/api/workspace'
import { batches } from '../../store/queries/batches'
import { volumesInUse } from '../../store/queries/volumes'
import type { Workspace } from '../../store/workspace'
import { draftKeysIn } from '../viewing/edits'
import { namesIn, removeAll } from './files'

/** A user may keep files of their own in these folders, so only names that Gyrus gives are ever removed. */
const keyed = /^([0-9a-f]{32})\./

/** Removes the files that no row names, and the free pages of the database. Nothing else may be running. */
export async function sweep({ db, path, execute }: Workspace): Promise<FileCount> {
  await db
    .deleteFrom('featureLists')
    .where('key', 'not in', db.selectFrom('features').select('listKey'))
    .where('key', 'not in', db.selectFrom('importedFeatures').select('listKey'))
    .execute()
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
  const removed = await removeAll(unused)
  await execute('vacuum')
  await execute('pragma wal_checkpoint(truncate)')
  return removed
}

export async function reclaim(workspace: Workspace, cache: boolean): Promise<FileCount> {
  if (cache) {
    await workspace.transaction(async (db) => {
      // Drafts are kept among the derived entries, but no run can make one again.
      const drafts = await draftKeysIn(db)
      const entries = await db.selectFrom('derived').select('key').execute()
      for (const keys of batches(entries.map(({ key }) => key).filter((key) => !drafts.has(key))))
        await db.deleteFrom('derived').where('key', 'in', keys).execute()
      await db.deleteFrom('features').execute()
    })
  }
  return sweep(workspace)
}
