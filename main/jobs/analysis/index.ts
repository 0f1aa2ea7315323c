import type { AnalysisJobs } from '../../contract/jobs/analysis'
import type { JobTable } from '../job'

export const analysisJobs: JobTable<AnalysisJobs> = {
  'analysis.defaults': async () => (await import('./validate')).defaults,
  'analysis.readTable': async () => (await import('./read-table')).readTrainingTable,
  'analysis.plan': async () => (await import('./validate')).plan,
  'analysis.unit': async () => (await import('./validate')).unit,
  'analysis.conclude': async () => (await import('./conclude')).conclude,
}
