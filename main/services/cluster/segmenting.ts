import type * as z from 'zod'
import type { clusterSegmenting, WrittenJob } from '../../contract/api/cluster'
import { InputError } from '../../contract/errors'
import type { SourceExam } from '../../contract/preprocessing'
import type { Segmenting } from '../../contract/segmenting'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { chooseAndKeep } from '../segmenting/library'
import { examsToSegment, segmentCohort } from '../segmenting/segment-cohort'
import { readingFinder, segmentStoredExam } from '../segmenting/segment-exam'
import { requireAnyReadable } from '../segmenting/segment-manifest'
import { withVolumeDamageCheck, refuseInterrupted } from '../studies/machine-faults'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import { gatherSteps } from './gather'
import {
  readJob,
  readJobFile,
  finishedStagePath,
  requireFinished,
  type SegmentingJob,
  type TaskExams,
  taskExamsPath,
  taskNumbers,
  taskPath,
} from './job-folder'
import { taskStores } from './task-files'
import { writeJobFolder } from './write-job'

export async function writeSegmentingJob(
  context: Context,
  settings: z.output<typeof clusterSegmenting>,
): Promise<WrittenJob> {
  const workspace = requireWritable(context)
  const cohort = await loadCohort(workspace, settings.cohort)
  const segmenter = await chooseAndKeep(context, settings)
  const exams = examsToSegment(context, cohort, settings, segmenter.id)
  if (exams.length === 0) throw new InputError(`${cohort.name} has no exam to segment.`)
  const { sequenceNames, missing, examIds } = settings
  const readingOf = readingFinder(context, segmenter, sequenceNames)
  await requireAnyReadable(exams.map((exam) => readingOf(exam)))
  return writeJobFolder<SegmentingJob>(workspace, settings, exams, {
    cohort: cohort.id,
    stages: ['segment'],
    segmenter,
    request: { sequenceNames, missing, examIds },
  })
}

/** Segments one task's exams, with no database. Steps that it finished earlier are reused. */
export async function segmentTaskExams(
  given: Context,
  folder: string,
  { segmenter, request }: SegmentingJob,
  task: number,
  volumePath: (key: string) => string,
): Promise<void> {
  const share = await readJobFile<TaskExams<SourceExam>>(taskExamsPath(folder, task))
  const exams = share.exams.map(({ exam }) => exam)
  const context = withVolumeDamageCheck(given, exams)
  const { storage } = taskStores(taskPath(folder, task), volumePath, share.known)
  const readingOf = readingFinder(context, segmenter, request.sequenceNames)
  const results = await eachCase(
    context,
    'Segmenting',
    exams,
    ({ subject }) => subject,
    async (exam) => segmentStoredExam(context, storage, exam, await readingOf(exam)),
  )
  refuseInterrupted(results.filter(({ interrupted }) => interrupted).length)
  await writeJson(finishedStagePath(folder, task, 'segment'), [])
  context.note(`${results.filter(({ value }) => value).length} exams are segmented.`)
}

/** Copies the tasks' masks into the cache, then segments the cohort as usual, using that cache. */
export async function gatherMasks(
  context: Context,
  { path }: { path: string },
): Promise<Segmenting> {
  const workspace = requireWritable(context)
  const job = await readJob(path)
  if (!('segmenter' in job)) {
    const remedy = { action: 'Give the folder for its results', setting: 'outPath' }
    throw new InputError(`The job in ${path} runs a study.`, remedy)
  }
  requireFinished(path, job, 'segment')
  const { patients } = await loadCohort(workspace, job.cohort)
  const examIds = new Set(patients.flatMap(({ exams }) => exams.map(({ id }) => id)))
  for (const task of taskNumbers(job)) await gatherSteps(workspace, taskPath(path, task), examIds)
  return segmentCohort(context, { ...job.request, cohort: job.cohort, segmenter: job.segmenter.id })
}
