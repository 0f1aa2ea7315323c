import { groupBy } from '../../contract/group-by'
import type { Db } from '../tables'
import { batches } from './batches'

export interface FeatureRow {
  readonly patientId: number
  readonly examId: number | null
  readonly values: Float64Array
}

/** A feature table that another program computed. */
export interface ImportedTable {
  readonly name: string
  readonly listKey: string
  readonly featureNames: readonly string[]
  readonly rows: readonly FeatureRow[]
}

/** Gives the number of rows that were new or different. */
export async function saveImportedTable(
  db: Db,
  { name: tableName, listKey, featureNames, rows }: ImportedTable,
): Promise<number> {
  if (featureNames.length === 0) return 0
  await db
    .insertInto('featureLists')
    .orIgnore()
    .values({ key: listKey, names: JSON.stringify(featureNames) })
    .execute()
  let changed = 0
  for (const batch of batches(rows)) {
    const stored = await db
      .selectFrom('importedFeatures')
      .select(['patientId', 'examId', 'vector'])
      .where((row) => row.and({ tableName, listKey }))
      .where(
        'patientId',
        'in',
        batch.map(({ patientId }) => patientId),
      )
      .execute()
    const before = new Map(stored.map((row) => [`${row.patientId} ${row.examId}`, row.vector]))
    const fresh = batch.flatMap(({ patientId, examId, values }) => {
      const vector = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
      const same = before.get(`${patientId} ${examId}`)?.equals(vector)
      return same ? [] : { patientId, examId, tableName, listKey, vector }
    })
    if (fresh.length > 0) await db.replaceInto('importedFeatures').values(fresh).execute()
    changed += fresh.length
  }
  return changed
}

/** A table that was imported again with other columns comes once for each list of names. */
export async function importedTablesOf(db: Db, cohortId: number): Promise<ImportedTable[]> {
  const rows = await db
    .selectFrom('importedFeatures')
    .selectAll()
    .where(
      'patientId',
      'in',
      db.selectFrom('members').select('patientId').where('cohortId', '=', cohortId),
    )
    .orderBy('tableName')
    .execute()
  const tables: ImportedTable[] = []
  for (const group of groupBy(rows, ({ tableName, listKey }) => listKey + tableName).values()) {
    const { tableName, listKey } = group[0]
    const { names } = await db
      .selectFrom('featureLists')
      .select('names')
      .where('key', '=', listKey)
      .executeTakeFirstOrThrow()
    tables.push({
      name: tableName,
      listKey,
      featureNames: JSON.parse(names) as string[],
      rows: group.map(({ patientId, examId, vector }) => ({
        patientId,
        examId,
        values: new Float64Array(Uint8Array.from(vector).buffer),
      })),
    })
  }
  return tables
}

export async function importedTableNames(db: Db, cohortId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('importedFeatures')
    .innerJoin('members', 'members.patientId', 'importedFeatures.patientId')
    .select('tableName')
    .distinct()
    .where('cohortId', '=', cohortId)
    .orderBy('tableName')
    .execute()
  return rows.map(({ tableName }) => tableName)
}
