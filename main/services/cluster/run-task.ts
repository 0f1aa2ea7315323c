import type * as z from 'zod'
import type { clusterTask } from '../../contract/api/cluster'
import { InputError } from '../../contract/errors'
import type { NyulScale } from '../../contract/preprocessing'
import { learnNyulScale } from '../../rules/choose-scans'
import { volumePathIn } from '../../store/workspace'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { finishExam, stageExam } from '../preprocessing/prepare-exam'
import { explainingDamage, refuseInterrupted } from '../studies/machine-faults'
import { measureExam } from '../studies/measure-exam'
import { requireWorkspaceAt } from '../workspace/opening'
import { writeJson } from '../write-json'
import {
  readJob,
  readJobFile,
  type Receipt,
  receiptPath,
  requireFinished,
  type Share,
  sharePath,
  type StudyJob,
  taskNumbers,
  taskPath,
} from './job-folder'
import { segmentShare } from './segmenting'
import { taskStores } from './task-files'

/** From the same exams in the same order as a local run, so that it is the same to the last bit. */
async function learnScale(folder: string, job: StudyJob): Promise<NyulScale> {
  requireFinished(folder, job, 'prepare')
  const receipts = []
  for (const task of taskNumbers(job))
    receipts.push(await readJobFile<Receipt>(receiptPath(folder, task, 'prepare')))
  const main = receipts.flat().filter(({ index }) => index < job.plan.mainExamCount)
  return learnNyulScale(main.sort((a, b) => a.index - b.index).flatMap(({ scans }) => scans))
}

/** Takes one task's exams through a stage, with no database. What it finished before is recalled. */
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
  if ('segmenter' in job) return segmentShare(given, path, job, task, volumePath)
  const share = await readJobFile<Share>(sharePath(path, task))
  const plan = { ...job.plan, exams: share.exams.map(({ exam }) => exam) }
  const context = explainingDamage(given, plan.exams)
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
        const prepared = await finishExam(context, storage, exam, staged, scale)
        const measured = await measureExam(context, { plan, versions, store }, exam, prepared)
        if (measured.extracted) extracted++
      }
      return { index, scans: staged.scans }
    },
  )
  refuseInterrupted(results.filter(({ interrupted }) => interrupted).length)
  const receipt: Receipt = results.flatMap(({ value }) => value ?? [])
  await writeJson(receiptPath(path, task, stage), receipt)
  context.note(
    stage === 'prepare'
      ? `${receipt.length} exams are prepared.`
      : `Features were extracted from ${extracted} exams, and recalled for ${receipt.length - extracted}.`,
  )
}
