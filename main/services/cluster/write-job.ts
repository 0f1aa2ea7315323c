import { writeFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type * as z from 'zod'
import { version } from '../../../package.json'
import type { clusterSettings, WrittenJob } from '../../contract/api/cluster'
import { InputError } from '../../contract/errors'
import { learnsHabitats } from '../../rules/habitats'
import { type SourceExam, usesNyul } from '../../contract/preprocessing'
import { groupBy } from '../../rules/group-by'
import { derivedOfExams } from '../../store/queries/derived'
import { makeFolder } from '../../formats/write-atomically'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { runnablePlan } from '../studies/plan'
import { isWithin, namesIn } from '../workspace/files'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import {
  type ClusterJob,
  jobPath,
  type TaskExams,
  taskExamsPath,
  type StudyJob,
} from './job-folder'
import { slurmScripts } from './scripts'

/**
 * Splits the exams among at most `maxTasks` tasks. All readers' masks of one visit go to the same
 * task, since they share its slow preprocessing.
 */
function splitAmongTasks(
  exams: readonly SourceExam[],
  maxTasks: number,
): TaskExams<SourceExam>['exams'][] {
  const visits = groupBy(
    exams.map((exam, index) => ({ index, exam })),
    ({ exam }) => exam.scans.map(({ key }) => key).join(),
  )
  const byTask = groupBy([...visits.values()].entries(), ([place]) => place % maxTasks)
  return [...byTask.values()].map((taskExams) => taskExams.flatMap(([, readings]) => readings))
}

interface FolderSettings {
  readonly path: string
  /** Where the gather job writes the study's results. */
  readonly outPath?: string
  readonly tasks: number
  readonly cpus: number
}

/** Writes a job's folder: each task's share of the exams, the scripts, and the job itself. */
export async function writeJobFolder<Job extends ClusterJob>(
  workspace: Workspace,
  { path, outPath, tasks, cpus }: FolderSettings,
  exams: readonly SourceExam[],
  job: Omit<Job, 'gyrusVersion' | 'tasks'>,
): Promise<WrittenJob> {
  if (/[%\\]/.test(path.replaceAll(sep, '/'))) {
    throw new InputError(
      `Slurm cannot write its logs in ${path}, since it reads % and \\ in a path as patterns. Choose another folder for the job.`,
    )
  }
  await makeFolder(path)
  // The results folder may already exist inside the job's folder, so ignore it.
  if ((await namesIn(path)).some((name) => !outPath || !isWithin(join(path, name), outPath))) {
    throw new InputError(
      `${path} is not empty. Choose a new folder, or to resume a job there, run its submit.sh again.`,
    )
  }
  if (outPath) await makeFolder(outPath)
  const shares = splitAmongTasks(exams, tasks)
  for (const [task, taskExams] of shares.entries()) {
    const examIds = taskExams.flatMap(({ exam }) => exam.id ?? [])
    const known = await derivedOfExams(workspace.db, examIds)
    await writeJson(taskExamsPath(path, task), {
      exams: taskExams,
      known,
    } satisfies TaskExams<SourceExam>)
  }
  await makeFolder(join(path, 'logs'))
  const scripts = slurmScripts({ stages: job.stages, cpus, workspacePath: workspace.path, outPath })
  for (const [name, text] of scripts) await writeFile(join(path, name), text, { mode: 0o777 })
  await writeJson(jobPath(path), { ...job, gyrusVersion: version, tasks: shares.length })
  return { exams: exams.length, tasks: shares.length, submitPath: join(path, 'submit.sh') }
}

export async function writeJob(
  context: Context,
  { study, cohort, selection, ...folder }: z.output<typeof clusterSettings>,
): Promise<WrittenJob> {
  const workspace = requireWritable(context)
  const plan = await runnablePlan(context, study, cohort, selection)
  if (plan.exams.length === 0) {
    throw new InputError(
      'The study measures no image, so there is no work to divide among tasks. Use "gyrus run".',
    )
  }
  if (learnsHabitats(plan.recipe)) {
    throw new InputError(
      'Habitats are learned from the whole cohort at once, which a cluster job cannot do. Run the study on one machine, or give each habitat its clusters.',
    )
  }
  for (const note of plan.notes) context.note(note)
  const { recipe, needs, mainExamCount, marginsMm } = plan
  return writeJobFolder<StudyJob>(workspace, folder, plan.exams, {
    study: plan.study,
    cohort: plan.cohort.id,
    selection: plan.selection,
    plan: { recipe, needs, mainExamCount, marginsMm },
    stages: usesNyul(recipe.preprocessing) ? ['prepare', 'measure'] : ['measure'],
  })
}
