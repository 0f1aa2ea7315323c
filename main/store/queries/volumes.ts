import type { Db } from '../tables'

export interface VolumeUse {
  readonly key: string
  readonly kind: 'scan' | 'segmentation' | 'derived'
}

/**
 * Every volume that the database refers to, by key. A volume that is both imported and derived
 * counts as imported.
 */
export async function volumesInUse(db: Db): Promise<Map<string, VolumeUse>> {
  const rows = {
    derived: await db.selectFrom('derivedVolumes').select('volumeKey').execute(),
    segmentation: await db.selectFrom('segmentations').select('volumeKey').execute(),
    scan: await db.selectFrom('scans').select('volumeKey').execute(),
  }
  const kinds = ['derived', 'segmentation', 'scan'] as const
  return new Map(
    kinds.flatMap((kind) => rows[kind].map(({ volumeKey: key }) => [key, { key, kind }] as const)),
  )
}

/** The patients and exams that a volume belongs to, for a message. */
export async function examsUsingVolume(db: Db, key: string): Promise<string[]> {
  const examIds = db
    .selectFrom('derivedVolumes')
    .innerJoin('derived', 'derived.key', 'derivedKey')
    .select('examId')
    .where('volumeKey', '=', key)
    .union(db.selectFrom('scans').select('examId').where('volumeKey', '=', key))
    .union(db.selectFrom('segmentations').select('examId').where('volumeKey', '=', key))
  const rows = await db
    .selectFrom('exams')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select(['code', 'name'])
    .where('exams.id', 'in', examIds)
    .execute()
  return rows.map(({ code, name }) => `${code} (${name})`)
}
