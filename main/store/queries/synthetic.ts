import { syntheticIdPrefix } from '../../engine/synthetic/patient-ids'
import type { Db } from '../tables'

export async function holdsSyntheticPatients(db: Db): Promise<boolean> {
  const found = await db
    .selectFrom('patients')
    .select('id')
    .where('code', 'like', `${syntheticIdPrefix}%`)
    .executeTakeFirst()
  return found !== undefined
}
