import type { ReportJobs } from '../../contract/jobs/reports'
import type { JobTable } from '../job'

export const reportJobs: JobTable<ReportJobs> = {
  'reports.gather': async () => (await import('./gather')).gather,
  'reports.frequency': async () => (await import('./frequency')).frequencyRows,
  'reports.draw': async () => (await import('./draw')).draw,
  'reports.storeFacts': async () => (await import('./stored')).storeFacts,
  'reports.facts': async () => (await import('./stored')).readFacts,
  'reports.write': async () => (await import('./exports')).writeReport,
  'reports.markOutOfDate': async () => (await import('./exports')).markOutOfDate,
  'reports.export': async () => (await import('./exports')).exportAll,
  'reports.exportOne': async () => (await import('./exports')).exportOne,
  'reports.saveFigure': async () => (await import('./figure-files')).saveFigure,
}
