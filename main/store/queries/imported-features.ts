import type { CohortContents } from '../../contract/cohort-listing'
import { groupBy } from '../../rules/group-by'
import type { Db } from '../tables'
import { batches } from './batches'
import { saveFeatureList } from './features'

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

type RowState = 'new' | 'same' | 'different' | 'other columns'

const bytesOf = (values: Float64Array): Buffer =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength)

/** Compares each row with the stored table of the same name. */
export async function compareFeatureRows(
  db: Db,
  { name, listKey, rows }: ImportedTable,
): Promise<RowState[]> {
  const states: RowState[] = []
  for (const batch of batches(rows)) {
    const patientIds = batch.map(({ patientId }) => patientId)
    const stored = await db
      .selectFrom('importedFeatures')
      .selectAll()
      .where('tableName', '=', name)
      .where('patientId', 'in', patientIds)
      .execute()
    const before = new Map(stored.map((row) => [`${row.patientId} ${row.examId}`, row]))
    for (const { patientId, examId, values } of batch) {
      const row = before.get(`${patientId} ${examId}`)
      if (!row) states.push('new')
      else if (row.listKey !== listKey) states.push('other columns')
      else states.push(row.vector.equals(bytesOf(values)) ? 'same' : 'different')
    }
  }
  return states
}

export async function saveImportedTable(
  db: Db,
  { name: tableName, listKey, featureNames, rows }: ImportedTable,
): Promise<void> {
  if (rows.length === 0) return
  await saveFeatureList(db, listKey, featureNames)
  for (const batch of batches(rows)) {
    const stored = batch.map(({ values, ...owner }) => ({
      ...owner,
      tableName,
      listKey,
      vector: bytesOf(values),
    }))
    await db.replaceInto('importedFeatures').values(stored).execute()
  }
}

/**
 * A cohort's imported tables. A table that was imported again with other columns appears once for
 * each list of columns.
 */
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

/** Each table's size and patients, without loading its values. */
export async function importedTableSummaries(
  db: Db,
  cohortId: number,
): Promise<CohortContents['featureTables']> {
  const rows = await db
    .selectFrom('importedFeatures')
    .innerJoin('members', 'members.patientId', 'importedFeatures.patientId')
    .select(['tableName', 'members.patientId'])
    .select(({ fn }) => fn<number>('length', ['vector']).as('bytes'))
    .where('cohortId', '=', cohortId)
    .orderBy('tableName')
    .execute()
  return [...groupBy(rows, ({ tableName }) => tableName)].map(([name, own]) => ({
    name,
    featureCount: own[0].bytes / Float64Array.BYTES_PER_ELEMENT,
    patientIds: [...new Set(own.map(({ patientId }) => patientId))],
  }))
}

export async function importedTableNames(db: Db, cohortId: number): Promise<string[]> {
  return (await importedTableSummaries(db, cohortId)).map(({ name }) => name)
}
