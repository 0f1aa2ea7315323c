import { serialize } from 'node:v8'
import pLimit from 'p-limit'
import { version } from '../../../package.json'
import type { AnalysisRequest, Destination, Finished, Unit } from '../../contract/jobs/analysis'
import type { ModelSummary } from '../../contract/model'
import type { Conclusion } from '../../contract/results'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { contentKey, sha256Of } from '../content-key'
import type { Context } from '../context'
import { keepModel } from '../models/keep-model'
import { withSpool } from '../spool'

/**
 * Validates the models of `settings` on a dataset file, fits the final one, and writes both. Each
 * fold is a job of its own. An open workspace keeps finished folds, so a cancelled analysis resumes
 * where it stopped.
 */
export async function analyse(
  context: Context,
  { datasetPath, settings, seed }: AnalysisRequest,
  destination: Destination,
): Promise<{ conclusion: Conclusion; model: ModelSummary }> {
  const dataset = await sha256Of(datasetPath)
  const key = contentKey('analysis/6', { version, dataset, settings, seed })
  const request = { key, datasetPath, settings, seed }
  const units = await context.run('analysis.plan', request)
  const workspace = context.session.workspace && context.workspace()

  async function finish(unit: Unit): Promise<Finished> {
    // Do not cache the final model. It may contain patients' feature values, which must not remain
    // after those patients are deleted.
    const store = unit.kind === 'final' ? null : workspace
    const unitKey = contentKey('analysis-unit/1', { key, unit })
    const cached = store && (await findDerived<Finished>(store, unitKey))
    if (cached) return cached
    const result = await context.run('analysis.unit', { ...request, unit })
    if (store && !store.readOnly) await saveDerived(store, { key: unitKey, examId: null, result })
    return result
  }

  let done = 0
  context.progress('Validating', done, units.length)
  const limit = pLimit(context.session.workerCount + 1)
  const spoolPath = `${datasetPath}-units`
  const { packaged, ...conclusion } = await withSpool(spoolPath, async (put) => {
    const finished = await limit
      .map(units, async (unit) => {
        const span = await put(serialize(await finish(unit)))
        context.progress('Validating', ++done, units.length)
        return span
      })
      .finally(() => {
        limit.clearQueue()
      })
    context.progress('Scoring', 0, 0)
    return context.run('analysis.conclude', { ...request, ...destination, finished, spoolPath })
  })
  await keepModel(context, destination.source, packaged)
  return { conclusion, model: packaged.written }
}
