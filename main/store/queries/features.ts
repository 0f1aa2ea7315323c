import type { Db } from '../tables'

export interface StoredFeatures<Details> {
  /** One or more rows, each in the order of the list of names. */
  readonly values: Float64Array
  readonly details: Details
}

export async function saveFeatureList(
  db: Db,
  key: string,
  names: readonly string[],
): Promise<void> {
  await db
    .insertInto('featureLists')
    .orIgnore()
    .values({ key, names: JSON.stringify(names) })
    .execute()
}

export async function findFeatures<Details>(
  db: Db,
  key: string,
): Promise<StoredFeatures<Details> | undefined> {
  const row = await db
    .selectFrom('features')
    .select(['vector', 'details'])
    .where('key', '=', key)
    .executeTakeFirst()
  return (
    row && {
      values: new Float64Array(Uint8Array.from(row.vector).buffer),
      details: JSON.parse(row.details) as Details,
    }
  )
}

export async function saveFeatures(
  db: Db,
  place: { key: string; listKey: string; examId: number | null },
  { values, details }: StoredFeatures<unknown>,
): Promise<void> {
  const vector = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
  await db
    .replaceInto('features')
    .values({ ...place, vector, details: JSON.stringify(details) })
    .execute()
}
