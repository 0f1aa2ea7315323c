import type { ModelJobs } from '../../contract/jobs/models'
import type { JobTable } from '../job'

export const modelJobs: JobTable<ModelJobs> = {}
