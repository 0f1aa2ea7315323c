import type { StudyJobs } from '../../contract/jobs/studies'
import type { JobTable } from '../job'

export const studyJobs: JobTable<StudyJobs> = {}
