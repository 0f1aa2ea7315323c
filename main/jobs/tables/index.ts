import type { TableJobs } from '../../contract/jobs/tables'
import type { JobTable } from '../job'

export const tableJobs: JobTable<TableJobs> = {
  'tables.preview': async () => {
    const { planImport } = await import('../../formats/manifest')
    return async (request) => (await planImport(request)).preview
  },
  'tables.plan': async () => (await import('../../formats/manifest')).planImport,
  'tables.write': async () => (await import('./write')).write,
  'tables.exportSegmentation': async () => (await import('./volumes')).exportSegmentation,
  'tables.checkVolume': async () => (await import('./volumes')).checkVolume,
}
