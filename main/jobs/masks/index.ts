import type { MaskJobs } from '../../contract/jobs/masks'
import type { JobTable } from '../job'

export const maskJobs: JobTable<MaskJobs> = {
  'masks.locate': async () => (await import('./mask-files')).locate,
  'masks.compare': async () => (await import('./mask-files')).compare,
}
