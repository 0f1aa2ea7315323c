import type * as z from 'zod'
import type { clusterTask } from '../../contract/api/cluster'
import { InputError } from '../../contract/errors'
import type { NyulScale } from '../../contract/preprocessing'
import { learnNyulScale } from '../../rules/choose-scans'
import { volumePathIn } from '../../store/workspace'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { finishExam, stageExam } from '../preprocessing/prepare-exam'
import { withVolumeDamageCheck, refuseInterrupted } from '../studies/machine-faults'
import { measureExam } from '../studies/measure-exam'
import { requireWorkspaceAt } from '../workspace/opening'
import { writeJson } from '../write-json'
import {
  readJob,
  readJobFile,
  type FinishedStage,
  finishedStagePath,
  requireFinished,
  type TaskExams,
  taskExamsPath,
  type StudyJob,
  taskNumbers,
  taskPath,
} from './job-folder'
import { segmentTaskExams } from './segmenting'
import { taskStores } from './task-files'

/**
 * Learns the Nyul scale from the same exams, in the same order, as a local run, so that the scale
 * is identical.
 */
async function learnScale(folder: string, job: StudyJob): Promise<NyulScale> {
  requireFinished(folder, job, 'prepare')
  const receipts = []
  for (const task of taskNumbers(job))
    receipts.push(await readJobFile<FinishedStage>(finishedStagePath(folder, task, 'prepare')))
  const main = receipts.flat().filter(({ index }) => index < job.plan.mainExamCount)
  return learnNyulScale(main.sort((a, b) => a.index - b.index).flatMap(({ scans }) => scans))
}

/**
 * Runs one stage on a task's exams, with no database. Steps that it finished earlier are reused.
 */
export async function runTask(
  given: Context,
  { path, workspacePath, stage, task }: z.output<typeof clusterTask>,
): Promise<void> {
  const job = await readJob(path)
  if (!job.stages.includes(stage) || task >= job.tasks) {
    throw new InputError(
      `The job has no ${stage} task ${task}. It has tasks 0 to ${job.tasks - 1} of ${job.stages.join(' and ')}.`,
    )
  }
  requireWorkspaceAt(workspacePath)
  const volumePath = (key: string): string => volumePathIn(workspacePath, key)
  if ('segmenter' in job) return segmentTaskExams(given, path, job, task, volumePath)
  const share = await readJobFile<TaskExams>(taskExamsPath(path, task))
  const plan = { ...job.plan, exams: share.exams.map(({ exam }) => exam) }
  const context = withVolumeDamageCheck(given, plan.exams)
  const { storage, store } = taskStores(taskPath(path, task), volumePath, share.known)
  const scale =
    stage === 'measure' && job.stages.includes('prepare') ? await learnScale(path, job) : null
  const { versions } = await context.run('studies.describe', { recipe: plan.recipe })

  let extracted = 0
  const results = await eachCase(
    context,
    stage === 'prepare' ? 'Preprocessing' : 'Extracting features',
    share.exams,
    ({ exam }) => exam.subject,
    async ({ index, exam }) => {
      const staged = await stageExam(context, storage, exam, plan.recipe.preprocessing, plan.needs)
      if (stage === 'measure') {
        const prepared = finishExam(staged, scale)
        const measured = await measureExam(context, { plan, versions, store }, exam, prepared)
        if (measured.extracted) extracted++
      }
      return { index, scans: staged.scans }
    },
  )
  refuseInterrupted(results.filter(({ interrupted }) => interrupted).length)
  const receipt: FinishedStage = results.flatMap(({ value }) => value ?? [])
  await writeJson(finishedStagePath(path, task, stage), receipt)
  context.note(
    stage === 'prepare'
      ? `${receipt.length} exams are prepared.`
      : `Features were extracted from ${extracted} exams, and read from the cache for ${receipt.length - extracted}.`,
  )
}
