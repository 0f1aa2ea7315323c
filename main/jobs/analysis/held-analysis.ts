import type { KeyedRequest } from '../../contract/jobs/analysis'
import { type Analysis, planAnalysis } from '../../engine/validation/plan'
import { readDatasetFile } from '../../formats/dataset-file'

/** A worker runs many folds of one analysis in a row, and reads its dataset once. */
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

export function forgetAnalysis(): void {
  latest = undefined
}
