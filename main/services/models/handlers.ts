import type { modelCalls } from '../../contract/api/models'
import { listModels } from '../../store/queries/models'
import type { Handlers } from '../context'
import { requireWritable } from '../workspace/opening'
import { caseSourceOf } from './case-source'
import { lastValidation } from './last-validation'
import { addModel, pathOfModel, removeModel } from './library'
import { validateModel } from './validate'

export const modelHandlers: Handlers<typeof modelCalls> = {
  'models.list': (context) => listModels(context.workspace().db),
  'models.inspect': async (context, choice) =>
    context.run('models.inspect', { path: await pathOfModel(context, choice) }),
  'models.import': async (context, { path }) => {
    const model = await context.run('models.read', { path })
    const held = await listModels(context.workspace().db)
    const same = held.find(({ fingerprint }) => fingerprint === model.summary.fingerprint)
    return same ?? addModel(context, model, null)
  },
  'models.export': async (context, { outPath, format, includeTrainingRows, ...choice }) => {
    const modelPath = await pathOfModel(context, choice)
    await context.run('models.export', { modelPath, outPath, format, includeTrainingRows })
  },
  'models.delete': (context, { id }) => removeModel(requireWritable(context), id),
  'models.predict': async (context, { details, outPath, ...settings }) => {
    const modelPath = await pathOfModel(context, settings)
    if (outPath !== undefined) await context.run('features.checkOutput', { path: outPath })
    const source = await caseSourceOf(context, { modelPath, settings, purpose: 'prediction' })
    const predictions = await context.run('models.predict', {
      modelPath,
      source,
      settings,
      details,
    })
    const { notes, cases, table } = predictions
    for (const note of notes) context.note(note)
    for (const { id, failure } of cases) if (failure) context.fail(id, failure)
    if (outPath !== undefined) await context.run('models.savePredictions', { table, outPath })
    return predictions
  },
  'models.savePredictions': ({ run }, input) => run('models.savePredictions', input),
  'models.lastValidation': (context, { id }) => lastValidation(context.workspace(), id),
  'models.validate': validateModel,
}
