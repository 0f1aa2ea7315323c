import type { ImagingJobs } from '../../contract/jobs/imaging'
import type { JobTable } from '../job'

export const imagingJobs: JobTable<ImagingJobs> = {}
