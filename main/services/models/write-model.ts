import { join } from 'node:path'
import type { JobInput } from '../../contract/jobs'
import { modelFileName, type ModelSummary } from '../../contract/model'
import type { Context } from '../context'
import { addModel } from './library'

/** Writes an analysis's model file into a folder, and lists a run's model in its workspace. */
export async function writeModel(
  context: Context,
  folderPath: string,
  trained: Omit<JobInput<'models.package'>, 'outPath'>,
): Promise<ModelSummary> {
  const { source } = trained
  const outPath = join(folderPath, modelFileName)
  const { written, usable } = await context.run('models.package', { ...trained, outPath })
  if (written.notice) context.note(written.notice)
  if ('table' in source) {
    if (written.holdsTrainingRows)
      context.note(`${modelFileName} holds the training patients' feature values, as you chose.`)
    else if (written.notice)
      context.note('To write that model, rows and all, train again with --include-training-rows.')
    return written
  }
  for (const model of usable) {
    const { id, holdsTrainingRows } = await addModel(context, model, source.runId)
    if (holdsTrainingRows) {
      context.note(
        `The workspace keeps it as model ${id}. To write it, rows and all: gyrus model export ${id} --workspace DIR --out FILE --include-training-rows`,
      )
    }
  }
  return written
}
