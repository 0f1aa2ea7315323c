import type { StudyJobs } from '../../contract/jobs/studies'
import type { JobTable } from '../job'

export const studyJobs: JobTable<StudyJobs> = {
  'studies.read': async () => (await import('./study-files')).read,
  'studies.write': async () => (await import('./study-files')).write,
  'studies.templates': async () => (await import('./study-files')).templates,
  'studies.plan': async () => (await import('./plan-run')).planAsText,
  'studies.describe': async () => (await import('./measure')).describe,
  'studies.sampleHabitats': async () => (await import('./habitats')).sampleHabitats,
  'studies.learnHabitats': async () => (await import('./habitats')).learnHabitats,
  'studies.describeRun': async () => (await import('./describe-run')).describeRun,
  'studies.measure': async () => (await import('./measure')).measure,
  'studies.tabulate': async () => (await import('./tabulate')).tabulate,
  'studies.readFeatures': async () => (await import('./features-file')).readFeatures,
}
