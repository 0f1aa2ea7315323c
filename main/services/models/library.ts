import { rm } from 'node:fs/promises'
import type { ModelChoice } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { EncodedModel } from '../../contract/jobs/models'
import type { ListedModel } from '../../contract/model'
import { writeAtomically } from '../../formats/write-atomically'
import { deleteModel, insertModel, listModels, requireModel } from '../../store/queries/models'
import { rememberTrainees } from '../../store/queries/trainees'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { requireWritable } from '../workspace/opening'
import { lastValidationPaths } from './last-validation'

/** Adds a model to the workspace. Its file is fully written before its row is committed. */
export function addModel(
  context: Context,
  { summary, text }: EncodedModel,
  runId: number | null,
): Promise<ListedModel> {
  const workspace = requireWritable(context)
  return workspace.transaction(async (db) => {
    const id = await insertModel(db, summary, runId)
    await writeAtomically(workspace.modelPath(id), text)
    return requireModel(db, id)
  })
}

export async function removeModel(workspace: Workspace, id: number): Promise<void> {
  const { runId } = await requireModel(workspace.db, id)
  if (runId !== null) await rememberTrainees(workspace.db, runId)
  await deleteModel(workspace.db, id)
  const paths = [workspace.modelPath(id), ...Object.values(lastValidationPaths(workspace, id))]
  for (const path of paths) await rm(path, { force: true })
}

/**
 * Removes a run's models that contain training rows. Without the run, Gyrus could not tell whose
 * data they contain.
 */
export async function removeModelsHoldingRows(workspace: Workspace, runId: number): Promise<void> {
  for (const model of await listModels(workspace.db))
    if (model.runId === runId && model.holdsTrainingRows) await removeModel(workspace, model.id)
}

export async function pathOfModel(
  context: Context,
  { modelId, modelPath }: ModelChoice,
): Promise<string> {
  if (modelPath !== undefined && modelId === undefined) return modelPath
  if (modelPath !== undefined || modelId === undefined)
    throw new InputError('Choose either a model of the workspace or a model file.')
  const workspace = context.workspace()
  await requireModel(workspace.db, modelId)
  return workspace.modelPath(modelId)
}
