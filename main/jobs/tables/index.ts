import type { TableJobs } from '../../contract/jobs/tables'
import type { JobTable } from '../job'

export const tableJobs: JobTable<TableJobs> = {
  'tables.sheets': async () => {
    const { sheetsOf } = await import('../../formats/table/workbook')
    return ({ path }) => sheetsOf(path)
  },
  'tables.plan': async () => (await import('../../formats/manifest')).planImport,
  'tables.write': async () => (await import('./write')).write,
  'tables.exportSegmentation': async () => (await import('./volumes')).exportSegmentation,
  'tables.checkVolume': async () => (await import('./volumes')).damageIn,
}
