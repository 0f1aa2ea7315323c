import type { AnalysisJobs, KeyedRequest } from '../../contract/jobs/analysis'
import { type Analysis, planAnalysis } from '../../engine/validation/plan'
import { analysisSettings } from '../../engine/validation/settings'
import { summarise } from '../../engine/validation/summarise'
import { runUnit, unitsOf } from '../../engine/validation/units'
import { readDatasetFile } from '../../formats/dataset-file'
import type { Job } from '../job'

/** A worker runs many folds of one analysis in a row, and reads its dataset once. */
let latest: { key: string; analysis: Analysis } | undefined

async function analysisOf({ key, datasetPath, settings, seed }: KeyedRequest): Promise<Analysis> {
  if (latest?.key === key) return latest.analysis
  const analysis = planAnalysis(await readDatasetFile(datasetPath), settings, seed)
  latest = { key, analysis }
  return analysis
}

export const defaults: Job<AnalysisJobs['analysis.defaults']> = () => analysisSettings.parse({})

export const plan: Job<AnalysisJobs['analysis.plan']> = async (input) =>
  unitsOf(await analysisOf(input))

export const unit: Job<AnalysisJobs['analysis.unit']> = async (input) =>
  runUnit(await analysisOf(input), input.unit)

export const finish: Job<AnalysisJobs['analysis.summarise']> = async (input) => {
  const analysis = await analysisOf(input)
  latest = undefined
  return summarise(analysis, input.finished)
}
