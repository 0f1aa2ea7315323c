import type { ModelJobs } from '../../contract/jobs/models'
import type { JobTable } from '../job'

export const modelJobs: JobTable<ModelJobs> = {
  'models.inspect': async () => (await import('./library')).inspect,
  'models.read': async () => (await import('./library')).read,
  'models.export': async () => (await import('./library')).exportModel,
  'models.isManifest': async () => (await import('./cases')).isManifest,
  'models.planScans': async () => (await import('./plan-scans')).planScans,
  'models.predict': async () => (await import('./predict')).predict,
  'models.savePredictions': async () => (await import('./prediction-table')).savePredictions,
  'models.validate': async () => (await import('./validate')).validate,
}
