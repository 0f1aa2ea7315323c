import type { Reply } from '../errors'
import type { TableJobs } from './tables'
import type { ImagingJobs } from './imaging'
import type { FeatureJobs } from './features'
import type { PreprocessingJobs } from './preprocessing'
import type { AnalysisJobs } from './analysis'
import type { StudyJobs } from './studies'
import type { ModelJobs } from './models'
import type { ReportJobs } from './reports'
import type { MaskJobs } from './masks'
import type { SegmentingJobs } from './segmenting'
import type { DemoJobs } from './demo'
import type { ViewingJobs } from './viewing'

/** Every job that a worker can run, as `name: (input) => output`. Bulk data travels as file paths. */
export type Jobs = TableJobs &
  ImagingJobs &
  FeatureJobs &
  PreprocessingJobs &
  AnalysisJobs &
  StudyJobs &
  ModelJobs &
  ReportJobs &
  MaskJobs &
  SegmentingJobs &
  DemoJobs &
  ViewingJobs

export type JobName = keyof Jobs
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0]
export type JobOutput<Name extends JobName> = ReturnType<Jobs[Name]>

/** A worker runs one job at a time, so messages need no ids. */
export interface JobRequest {
  readonly name: JobName
  readonly input: unknown
}

export type WorkerMessage =
  | { readonly type: 'progress'; readonly done: number; readonly total: number }
  | { readonly type: 'reply'; readonly reply: Reply<unknown> }
