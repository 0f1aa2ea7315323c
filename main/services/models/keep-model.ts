import type { ModelSource, PackagedModel } from '../../contract/jobs/models'
import { modelFileName } from '../../contract/model'
import type { Context } from '../context'
import { addModel } from './library'

/** Says what an analysis's model file holds, and lists a run's model in its workspace. */
export async function keepModel(
  context: Context,
  source: ModelSource,
  { written, usable }: PackagedModel,
): Promise<void> {
  if (written.notice) context.note(written.notice)
  if ('table' in source) {
    if (written.holdsTrainingRows)
      context.note(`${modelFileName} holds the training patients' feature values, as you chose.`)
    else if (written.notice)
      context.note('To write that model, rows and all, train again with --include-training-rows.')
    return
  }
  for (const model of usable) {
    const { id, holdsTrainingRows } = await addModel(context, model, source.runId)
    if (holdsTrainingRows) {
      context.note(
        `The workspace keeps it as model ${id}. To write it, rows and all: gyrus model export ${id} --workspace DIR --out FILE --include-training-rows`,
      )
    }
  }
}
