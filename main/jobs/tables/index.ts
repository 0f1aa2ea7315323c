import type { TableJobs } from '../../contract/jobs/tables'
import type { JobTable } from '../job'

export const tableJobs: JobTable<TableJobs> = {}
