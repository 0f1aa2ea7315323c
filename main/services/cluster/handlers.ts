import type { clusterCalls } from '../../contract/api/cluster'
import type { Handlers } from '../context'
import { gatherJob } from './gather'
import { readJob, statusOf } from './job-folder'
import { runTask } from './run-task'
import { gatherMasks, writeSegmentingJob } from './segmenting'
import { writeJob } from './write-job'

export const clusterHandlers: Handlers<typeof clusterCalls> = {
  'cluster.plan': writeJob,
  'cluster.planSegmenting': writeSegmentingJob,
  'cluster.gatherMasks': gatherMasks,
  'cluster.task': runTask,
  'cluster.status': async (_, { path }) => {
    const job = await readJob(path)
    return job.stages.map((stage) => statusOf(path, job, stage))
  },
  'cluster.gather': gatherJob,
}
