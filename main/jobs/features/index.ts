import type { FeatureJobs } from '../../contract/jobs/features'
import type { JobTable } from '../job'

export const featureJobs: JobTable<FeatureJobs> = {}
