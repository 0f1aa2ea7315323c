import * as z from 'zod'
import type { RunEnding } from '../run'
import type { Segmenting } from '../segmenting'
import { call } from './call'
import { folderToWrite, pathToRead } from './paths'
import { cohortSegmenting } from './segmenting'
import { runRequest } from './studies'

/**
 * `prepare` is used only if Nyul's scale must be learned before any exam can be measured. `segment`
 * is the only stage of a segmentation job.
 */
export const clusterStages = ['prepare', 'measure', 'segment'] as const

export type ClusterStage = (typeof clusterStages)[number]

export interface StageStatus {
  readonly stage: ClusterStage
  readonly tasks: number
  readonly unfinished: readonly number[]
}

const job = z.strictObject({ path: pathToRead.describe("The job's folder.") })

export const clusterSettings = runRequest.extend({
  path: folderToWrite().describe('A new folder for the job, on the shared file system.'),
  outPath: folderToWrite().describe('The folder for the results.'),
  // Slurm's MaxArraySize is 1001 unless a site has changed it.
  tasks: z.int().min(1).max(1000).default(100).describe('The most tasks to share the patients.'),
  cpus: z.int().min(1).default(1).describe('The cores of each task.'),
})

export const clusterSegmenting = cohortSegmenting.extend({
  path: clusterSettings.shape.path,
  tasks: clusterSettings.shape.tasks,
  cpus: clusterSettings.shape.cpus,
})

export interface WrittenJob {
  readonly exams: number
  readonly tasks: number
  readonly submitPath: string
}

export const clusterTask = job.extend({
  workspacePath: pathToRead.describe('The workspace, of which only the volumes are used.'),
  stage: z.enum(clusterStages).describe('The array that the task belongs to.'),
  task: z.int().min(0).describe('Its index in the array.'),
})

export const clusterCalls = {
  'cluster.plan': call(clusterSettings, 'Writing the cluster job').returns<WrittenJob>(),
  'cluster.planSegmenting': call(
    clusterSegmenting,
    'Writing the cluster job',
  ).returns<WrittenJob>(),
  'cluster.gatherMasks': call(job, 'Gathering the cluster job').returns<Segmenting>(),
  'cluster.task': call(clusterTask, 'Computing a share of the cohort').returns<void>(),
  'cluster.status': call(job).returns<StageStatus[]>(),
  'cluster.gather': call(job, 'Gathering the cluster job').returns<RunEnding>(),
}
