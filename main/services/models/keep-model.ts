import type { ModelSource, PackagedModel } from '../../contract/jobs/models'
import { message } from '../../contract/messages'
import { modelFileName } from '../../contract/model'
import type { Context } from '../context'
import { addModel } from './library'

const withRows = { setting: 'includeTrainingRows', value: 'true' }

/**
 * Tells the user whether the model file contains training rows, and adds a run's models to the
 * workspace.
 */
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
      context.note(
        message('That model was not written.', {
          action: 'To write it with the training rows, train again',
          ...withRows,
        }),
      )
    return
  }
  for (const model of usable) {
    const { id, holdsTrainingRows } = await addModel(context, model, source.runId)
    if (holdsTrainingRows) {
      context.note(
        message(`The workspace keeps it as model ${id}.`, {
          action: 'Export it with the training rows',
          ...withRows,
          call: 'models.export',
        }),
      )
    }
  }
}
