import { existsSync } from 'node:fs'
import { groupBy } from '../../rules/group-by'
import type { Db } from '../tables'
import type { Workspace } from '../workspace'
import { batches } from './batches'

export interface DerivedEntry<Result> {
  readonly key: string
  /** Deleting the exam deletes the entry. Null for what a whole cohort gave. */
  readonly examId: number | null
  /** Small, and plain JSON. */
  readonly result: Result
  /** The volumes that it made. One that no entry, scan or segmentation names is reclaimed. */
  readonly volumeKeys?: readonly string[]
}

/** A cached result. One that has lost a volume counts as absent, and so is made again. */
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
