import type { Db } from '../tables'

/**
 * Undefined if nothing was saved. Another release may have written the value, so validate it with
 * its schema.
 */
export async function readSetting(db: Db, name: string): Promise<unknown> {
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', name)
    .executeTakeFirst()
  return row && JSON.parse(row.value)
}

export async function saveSetting(db: Db, name: string, value: unknown): Promise<void> {
  await db
    .replaceInto('settings')
    .values({ name, value: JSON.stringify(value) })
    .execute()
}
