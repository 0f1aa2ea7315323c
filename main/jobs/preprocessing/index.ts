import type { PreprocessingJobs } from '../../contract/jobs/preprocessing'
import type { JobTable } from '../job'

export const preprocessingJobs: JobTable<PreprocessingJobs> = {
  'preprocessing.align': async () => (await import('./align')).align,
  'preprocessing.scoreCorrection': async () => (await import('./align')).scoreCorrection,
  'preprocessing.findMotion': async () => (await import('./series')).findMotion,
  'preprocessing.computeAdc': async () => (await import('./series')).computeAdc,
  'preprocessing.findBrain': async () => (await import('./brain')).findBrain,
  'preprocessing.findBias': async () => (await import('./bias')).findBias,
  'preprocessing.findMidline': async () => (await import('./landmarks')).findMidline,
  'preprocessing.fitToAtlas': async () => (await import('./landmarks')).fitToAtlas,
  'preprocessing.fitToFirstExam': async () => (await import('./landmarks')).fitToFirstExam,
  'preprocessing.moveMask': async () => (await import('./masks')).moveMask,
  'preprocessing.keepTumour': async () => (await import('./masks')).keepTumour,
  'preprocessing.moveScan': async () => (await import('./scans')).moveScan,
  'preprocessing.moveSeries': async () => (await import('./series')).moveSeries,
  'preprocessing.measureCoverage': async () => (await import('./masks')).measureCoverage,
  'preprocessing.registerFile': async () => (await import('./files')).registerFile,
  'preprocessing.correctFile': async () => (await import('./files')).correctFile,
  'preprocessing.stripFile': async () => (await import('./files')).stripFile,
}
