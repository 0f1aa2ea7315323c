import type { ViewingJobs } from '../../contract/jobs/viewing'
import type { JobTable } from '../job'

export const viewingJobs: JobTable<ViewingJobs> = {}
