import type { Selectable } from 'kysely'
import { InputError } from '../../contract/errors'
import type { ListedModel, ModelSummary } from '../../contract/model'
import type { Db, Tables } from '../tables'

function listed({ summary, ...row }: Selectable<Tables['models']>): ListedModel {
  return { ...(JSON.parse(summary) as ModelSummary), ...row }
}

export async function insertModel(
  db: Db,
  summary: ModelSummary,
  runId: number | null,
): Promise<number> {
  const { id } = await db
    .insertInto('models')
    .values({ name: summary.name, runId, summary: JSON.stringify(summary) })
    .returning('id')
    .executeTakeFirstOrThrow()
  return id
}

/** The latest first. */
export async function listModels(db: Db): Promise<ListedModel[]> {
  return (await db.selectFrom('models').selectAll().orderBy('id', 'desc').execute()).map(listed)
}

export async function requireModel(db: Db, id: number): Promise<ListedModel> {
  const row = await db.selectFrom('models').selectAll().where('id', '=', id).executeTakeFirst()
  if (row) return listed(row)
  throw new InputError(`The workspace has no model ${id}. Look in its list of models.`)
}

export async function deleteModel(db: Db, id: number): Promise<void> {
  await db.deleteFrom('models').where('id', '=', id).execute()
}
