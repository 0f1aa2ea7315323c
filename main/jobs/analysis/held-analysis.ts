import type { KeyedRequest } from '../../contract/jobs/analysis'
import { type Analysis, planAnalysis } from '../../engine/validation/plan'
import { readDatasetFile } from '../../formats/dataset-file'

/** The last analysis is cached, so that a worker reads the dataset once for all its folds. */
let latest: { key: string; analysis: Analysis } | undefined

export async function analysisOf({
  key,
  datasetPath,
  settings,
  seed,
}: KeyedRequest): Promise<Analysis> {
  if (latest?.key === key) return latest.analysis
  const analysis = planAnalysis(await readDatasetFile(datasetPath), settings, seed)
  latest = { key, analysis }
  return analysis
}

export function clearCachedAnalysis(): void {
  latest = undefined
}
