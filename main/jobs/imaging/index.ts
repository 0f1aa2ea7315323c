import type { ImagingJobs } from '../../contract/jobs/imaging'
import type { JobTable } from '../job'

export const imagingJobs: JobTable<ImagingJobs> = {
  'imaging.storeScan': async () => (await import('./store')).storeScan,
  'imaging.storeSegmentation': async () => (await import('./store')).storeSegmentation,
}
