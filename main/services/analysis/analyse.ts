import pLimit from 'p-limit'
import { version } from '../../../package.json'
import type { Finished, Unit } from '../../contract/jobs/analysis'
import type { Analysed, AnalysisSettings } from '../../contract/results'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { contentKey, sha256Of } from '../content-key'
import type { Context } from '../context'

/**
 * Validates the models of `settings` on a dataset file and fits the final one. Each fold is a job of
 * its own. An open workspace keeps finished folds, so a cancelled analysis resumes where it stopped.
 */
export async function analyse(
  context: Context,
  datasetPath: string,
  settings: AnalysisSettings,
  seed: number,
): Promise<Analysed> {
  const dataset = await sha256Of(datasetPath)
  const key = contentKey('analysis/2', { version, dataset, settings, seed })
  const request = { key, datasetPath, settings, seed }
  const units = await context.run('analysis.plan', request)
  const workspace = context.session.workspace && context.workspace()

  async function finish(unit: Unit): Promise<Finished> {
    // A final model may hold patients' feature values, which must not outlast their deletion.
    const store = unit.kind === 'final' ? null : workspace
    const unitKey = contentKey('analysis-unit/1', { key, unit })
    const kept = store && (await findDerived<Finished>(store, unitKey))
    if (kept) return kept
    const result = await context.run('analysis.unit', { ...request, unit })
    if (store && !store.readOnly) await saveDerived(store, { key: unitKey, examId: null, result })
    return result
  }

  let done = 0
  context.progress('Validating', done, units.length)
  const limit = pLimit(context.session.workerCount + 1)
  const finished = await limit
    .map(units, async (unit) => {
      const result = await finish(unit)
      context.progress('Validating', ++done, units.length)
      return result
    })
    .finally(() => {
      limit.clearQueue()
    })
  context.progress('Scoring', 0, 0)
  return context.run('analysis.summarise', { ...request, finished })
}
