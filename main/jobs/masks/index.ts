import type { MaskJobs } from '../../contract/jobs/masks'
import type { JobTable } from '../job'

export const maskJobs: JobTable<MaskJobs> = {
  'masks.readLabels': async () => (await import('./compare')).readLabels,
  'masks.findCanvas': async () => (await import('./compare')).findCanvas,
  'masks.compare': async () => (await import('./compare')).compare,
}
