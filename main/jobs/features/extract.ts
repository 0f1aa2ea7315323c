import type { FeatureJobs } from '../../contract/jobs/features'
import { extractFeatures } from '../../engine/features/extract'
import type { Job } from '../job'
import { withCasePaths, readCase } from './read-case'

export const extract: Job<FeatureJobs['features.extract']> = async ({ params, ...subject }) => {
  const { notes, ...input } = await readCase(subject, params)
  try {
    const { values, reasons, notes: own } = extractFeatures(input, params.settings)
    return { values, reasons, notes: [...notes, ...own] }
  } catch (error) {
    throw withCasePaths(error, subject)
  }
}
