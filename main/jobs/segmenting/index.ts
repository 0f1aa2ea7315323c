import type { SegmentingJobs } from '../../contract/jobs/segmenting'
import type { JobTable } from '../job'

export const segmentingJobs: JobTable<SegmentingJobs> = {
  'segmenting.describe': async () => (await import('./describe')).describe,
  'segmenting.describeShipped': async () => (await import('./describe')).describeShipped,
  'segmenting.checkOutputs': async () => (await import('./segment')).checkOutputs,
  'segmenting.segment': async () => (await import('./segment')).segmentExam,
  'segmenting.startCorrection': async () => (await import('./scribbles')).start,
  'segmenting.correct': async () => (await import('./scribbles')).correct,
  'segmenting.trainingExam': async () => (await import('./train')).prepareExam,
  'segmenting.countSeen': async () => (await import('./train')).countSeen,
  'segmenting.folds': async () => (await import('./train')).folds,
  'segmenting.validateFold': async () => (await import('./train')).validate,
  'segmenting.train': async () => (await import('./train')).train,
  'segmenting.conclude': async () => (await import('./train')).conclude,
}
