import type { AnalysisJobs } from '../../contract/jobs/analysis'
import type { JobTable } from '../job'

export const analysisJobs: JobTable<AnalysisJobs> = {}
