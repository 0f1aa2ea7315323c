import type { FeatureJobs } from '../../contract/jobs/features'
import type { JobTable } from '../job'

export const featureJobs: JobTable<FeatureJobs> = {
  'features.readParams': async () => (await import('./params')).readParams,
  'features.readBatch': async () => (await import('./batch')).readBatch,
  'features.checkOutput': async () => (await import('./write')).checkOutput,
  'features.extract': async () => (await import('./extract')).extract,
  'features.write': async () => (await import('./write')).write,
  'features.maps': async () => (await import('./maps')).maps,
}
