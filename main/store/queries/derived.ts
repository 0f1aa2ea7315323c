import { existsSync } from 'node:fs'
import { groupBy } from '../../rules/group-by'
import type { Db } from '../tables'
import type { Workspace } from '../workspace'
import { batches } from './batches'

export interface DerivedEntry<Result> {
  readonly key: string
  /** Deleting the exam deletes the entry. Null for a result computed from a whole cohort. */
  readonly examId: number | null
  /** Small, and plain JSON. */
  readonly result: Result
  /**
   * The volumes that the entry made. A volume that no entry, scan or segmentation refers to can be
   * deleted.
   */
  readonly volumeKeys?: readonly string[]
}

/**
 * Reads a cached result. An entry with a missing volume counts as absent, so it is computed again.
 */
export async function findDerived<Result>(
  { db, volumePath }: Workspace,
  key: string,
): Promise<Result | undefined> {
  const rows = await db
    .selectFrom('derived')
    .leftJoin('derivedVolumes', 'derivedKey', 'key')
    .select(['result', 'volumeKey'])
    .where('key', '=', key)
    .execute()
  const whole = rows.every(({ volumeKey }) => !volumeKey || existsSync(volumePath(volumeKey)))
  return rows.length > 0 && whole ? (JSON.parse(rows[0].result) as Result) : undefined
}

export async function derivedOfExams(
  db: Db,
  examIds: readonly number[],
): Promise<DerivedEntry<unknown>[]> {
  const rows = []
  for (const ids of batches(examIds)) {
    const query = db.selectFrom('derived').leftJoin('derivedVolumes', 'derivedKey', 'key')
    rows.push(
      await query
        .select(['key', 'examId', 'result', 'volumeKey'])
        .where('examId', 'in', ids)
        .execute(),
    )
  }
  return [...groupBy(rows.flat(), ({ key }) => key)].map(([key, own]) => ({
    key,
    examId: own[0].examId,
    result: JSON.parse(own[0].result) as unknown,
    volumeKeys: own.flatMap(({ volumeKey }) => volumeKey ?? []),
  }))
}

export async function insertDerived<Result>(
  db: Db,
  { key, examId, result, volumeKeys = [] }: DerivedEntry<Result>,
): Promise<void> {
  await db
    .replaceInto('derived')
    .values({ key, examId, result: JSON.stringify(result) })
    .execute()
  if (volumeKeys.length === 0) return
  const rows = volumeKeys.map((volumeKey) => ({ derivedKey: key, volumeKey }))
  await db.replaceInto('derivedVolumes').values(rows).execute()
}

/** Call this after the entry's files are in place. */
export function saveDerived<Result>(
  workspace: Workspace,
  entry: DerivedEntry<Result>,
): Promise<void> {
  if (!entry.volumeKeys?.length) return insertDerived(workspace.db, entry)
  return workspace.transaction((db) => insertDerived(db, entry))
}

/** The cached results for these keys. Keys with no entry are left out. */
export async function derivedResults<Result>(
  db: Db,
  keys: readonly string[],
): Promise<Map<string, Result>> {
  const results = new Map<string, Result>()
  for (const batch of batches(keys)) {
    const rows = await db
      .selectFrom('derived')
      .select(['key', 'result'])
      .where('key', 'in', batch)
      .execute()
    for (const { key, result } of rows) results.set(key, JSON.parse(result) as Result)
  }
  return results
}
