import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { version } from '../../../package.json'
import type { ClusterStage, StageStatus } from '../../contract/api/cluster'
import type { CohortSegmenting } from '../../contract/api/segmenting'
import { InputError } from '../../contract/errors'
import type { ExamPlan, PlannedExam, Selection } from '../../contract/run'
import type { Study } from '../../contract/study'
import type { DerivedEntry } from '../../store/queries/derived'
import type { StagedScan } from '../preprocessing/prepare-scan'
import type { ChosenSegmenter } from '../segmenting/library'

interface Job {
  readonly gyrusVersion: string
  /** The cohort's id, not its name: the cohort may be renamed before the job is gathered. */
  readonly cohort: number
  readonly stages: readonly ClusterStage[]
  readonly tasks: number
}

export interface StudyJob extends Job {
  readonly study: Study
  readonly selection: Selection | null
  readonly plan: Omit<ExamPlan, 'exams'>
}

export interface SegmentingJob extends Job {
  readonly segmenter: ChosenSegmenter
  readonly request: Pick<CohortSegmenting, 'sequenceNames' | 'missing' | 'examIds'>
}

export type ClusterJob = StudyJob | SegmentingJob

export interface TaskExams<Exam = PlannedExam> {
  /** `index` is the exam's position among all the exams of the job. */
  readonly exams: readonly { readonly index: number; readonly exam: Exam }[]
  /** The steps that the workspace had already cached for these exams. */
  readonly known: readonly DerivedEntry<unknown>[]
}

/** Written by a task when it finishes a stage. Lists its exams, except those with unusable data. */
export type FinishedStage = readonly {
  readonly index: number
  readonly scans: readonly StagedScan[]
}[]

export const jobPath = (folder: string): string => join(folder, 'job.json')

/** Each task writes to a separate folder. */
export const taskPath = (folder: string, task: number): string =>
  join(folder, 'tasks', String(task))

export const taskExamsPath = (folder: string, task: number): string =>
  join(taskPath(folder, task), 'share.json')

export const finishedStagePath = (folder: string, task: number, stage: ClusterStage): string =>
  join(taskPath(folder, task), `${stage}.json`)

export const taskNumbers = ({ tasks }: ClusterJob): number[] =>
  Array.from({ length: tasks }, (_, task) => task)

export async function readJobFile<Value>(path: string): Promise<Value> {
  try {
    return JSON.parse(await readFile(path, 'utf8')) as Value
  } catch {
    throw new InputError(
      `${path} is missing or damaged. Check the job's folder, or write a new job with "gyrus cluster plan".`,
    )
  }
}

export async function readJob(folder: string): Promise<ClusterJob> {
  const job = await readJobFile<ClusterJob>(jobPath(folder))
  if (job.gyrusVersion === version) return job
  throw new InputError(
    `The job in ${folder} was written by Gyrus ${job.gyrusVersion}, and this is ${version}. Write a new job with "gyrus cluster plan".`,
  )
}

export function statusOf(folder: string, job: ClusterJob, stage: ClusterStage): StageStatus {
  const unfinished = taskNumbers(job).filter(
    (task) => !existsSync(finishedStagePath(folder, task, stage)),
  )
  return { stage, tasks: job.tasks, unfinished }
}

export function requireFinished(folder: string, job: ClusterJob, stage: ClusterStage): void {
  const { unfinished } = statusOf(folder, job, stage)
  if (unfinished.length === 0) return
  throw new InputError(
    `These ${stage} tasks have not finished: ${unfinished.join(', ')}. Read their logs in ${join(folder, 'logs')}, and run submit.sh again.`,
  )
}
