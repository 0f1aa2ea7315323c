import type { ReportJobs } from '../../contract/jobs/reports'
import type { JobTable } from '../job'

export const reportJobs: JobTable<ReportJobs> = {}
