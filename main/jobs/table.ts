import type { Jobs } from '../contract/jobs'
import type { JobTable } from './job'
import { tableJobs } from './tables'
import { imagingJobs } from './imaging'
import { featureJobs } from './features'
import { preprocessingJobs } from './preprocessing'
import { analysisJobs } from './analysis'
import { studyJobs } from './studies'
import { modelJobs } from './models'
import { reportJobs } from './reports'
import { maskJobs } from './masks'
import { segmentingJobs } from './segmenting'
import { demoJobs } from './demo'
import { viewingJobs } from './viewing'

export const jobs: JobTable<Jobs> = {
  ...tableJobs,
  ...imagingJobs,
  ...featureJobs,
  ...preprocessingJobs,
  ...analysisJobs,
  ...studyJobs,
  ...modelJobs,
  ...reportJobs,
  ...maskJobs,
  ...segmentingJobs,
  ...demoJobs,
  ...viewingJobs,
}
