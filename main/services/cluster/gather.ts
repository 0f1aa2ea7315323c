import { InputError } from '../../contract/errors'
import type { RunEnding } from '../../contract/run'
import { insertDerived } from '../../store/queries/derived'
import type { Workspace } from '../../store/workspace'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { executeRun } from '../studies/execute-run'
import { workspaceMeasurements } from '../studies/measure-exam'
import { runnablePlan } from '../studies/plan'
import { requireWritable } from '../workspace/opening'
import {
  readJob,
  readJobFile,
  requireFinished,
  type TaskExams,
  taskExamsPath,
  taskNumbers,
  taskPath,
} from './job-folder'
import { keysIn, readMeasurement, readStep } from './task-files'

/** Puts the steps that a task computed for some exams into the workspace's cache. */
export function gatherSteps(
  workspace: Workspace,
  folder: string,
  examIds: ReadonlySet<number | null>,
): Promise<void> {
  return workspace.transaction(async (db) => {
    for (const key of await keysIn(folder, 'steps')) {
      const entry = await readStep(folder, key)
      if (entry && examIds.has(entry.examId)) await insertDerived(db, entry)
    }
  })
}

/**
 * Copies the tasks' results into the workspace's cache, then runs the study as usual on the current
 * cohort. Results of exams that were changed or deleted in the meantime are skipped.
 */
export async function gatherJob(context: Context, { path }: { path: string }): Promise<RunEnding> {
  const workspace = requireWritable(context)
  const job = await readJob(path)
  if (!('study' in job))
    throw new InputError(`The job in ${path} makes masks, and has no results to write.`)
  for (const stage of job.stages) requireFinished(path, job, stage)
  const plan = await runnablePlan(context, job.study, job.cohort, job.selection)
  const current = new Set(plan.exams.map((exam) => contentKey('planned-exam/1', exam)))
  const { names } = await context.run('studies.describe', { recipe: job.plan.recipe })
  const store = await workspaceMeasurements(workspace, names)

  for (const task of taskNumbers(job)) {
    context.signal.throwIfAborted()
    context.progress('Gathering tasks', task, job.tasks)
    const folder = taskPath(path, task)
    const { exams } = await readJobFile<TaskExams>(taskExamsPath(path, task))
    const unchanged = exams.filter(({ exam }) => current.has(contentKey('planned-exam/1', exam)))
    const examIds = new Set(unchanged.map(({ exam }) => exam.id ?? null))
    await gatherSteps(workspace, folder, examIds)
    for (const key of await keysIn(folder, 'measurements')) {
      const entry = await readMeasurement(folder, key)
      if (entry && examIds.has(entry.examId)) await store.save(key, entry.examId, entry.measured)
    }
  }
  return executeRun(context, plan)
}
