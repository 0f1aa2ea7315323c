import type { DemoJobs } from '../../contract/jobs/demo'
import type { JobTable } from '../job'

export const demoJobs: JobTable<DemoJobs> = {
  'demo.usualSize': async () => (await import('./write-cohort')).usualSizeOf,
  'demo.writePatient': async () => (await import('./write-cohort')).writePatient,
  'demo.writeTable': async () => (await import('./write-cohort')).writeCells,
}
