import type { PreprocessingJobs } from '../../contract/jobs/preprocessing'
import type { JobTable } from '../job'

export const preprocessingJobs: JobTable<PreprocessingJobs> = {}
