import { writeFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type * as z from 'zod'
import { version } from '../../../package.json'
import type { CallOutput } from '../../contract/api'
import type { clusterSettings } from '../../contract/api/cluster'
import { InputError } from '../../contract/errors'
import { usesNyul } from '../../contract/preprocessing'
import { groupBy } from '../../contract/group-by'
import type { RunPlan } from '../../contract/run'
import { derivedOfExams } from '../../store/queries/derived'
import { makeFolder } from '../../formats/write-atomically'
import type { Context } from '../context'
import { runnablePlan } from '../studies/plan'
import { isWithin, namesIn } from '../workspace/files'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import { type ClusterJob, jobPath, type Share, sharePath } from './job-folder'
import { slurmScripts } from './scripts'

/** Deals out the exams. The readings of one visit stay together, since they share its costly steps. */
function sharesOf({ exams }: RunPlan, most: number): Share['exams'][] {
  const visits = groupBy(
    exams.map((exam, index) => ({ index, exam })),
    ({ exam }) => exam.scans.map(({ key }) => key).join(),
  )
  const dealt = groupBy([...visits.values()].entries(), ([place]) => place % most)
  return [...dealt.values()].map((own) => own.flatMap(([, readings]) => readings))
}

export async function writeJob(
  context: Context,
  { path, outPath, tasks, cpus, study, cohort, selection }: z.output<typeof clusterSettings>,
): Promise<CallOutput<'cluster.plan'>> {
  const workspace = requireWritable(context)
  const plan = await runnablePlan(context, study, cohort, selection)
  if (plan.exams.length === 0) {
    throw new InputError(
      'The study measures no image, so it has nothing to share out. Use "gyrus run".',
    )
  }
  if (/[%\\]/.test(path.replaceAll(sep, '/'))) {
    throw new InputError(
      `Slurm cannot write its logs in ${path}, since it reads % and \\ in a path as patterns. Choose another folder for the job.`,
    )
  }
  await makeFolder(path)
  // The folder for the results is made first, and may be within the job's.
  if ((await namesIn(path)).some((name) => !isWithin(join(path, name), outPath))) {
    throw new InputError(
      `${path} is not empty. Choose a new folder, or to resume a job there, run its submit.sh again.`,
    )
  }
  await makeFolder(outPath)
  for (const note of plan.notes) context.note(note)

  const shares = sharesOf(plan, tasks)
  for (const [task, exams] of shares.entries()) {
    const examIds = exams.flatMap(({ exam }) => exam.id ?? [])
    const value: Share = { exams, known: await derivedOfExams(workspace.db, examIds) }
    await writeJson(sharePath(path, task), value)
  }
  const { recipe, needs, mainExamCount, marginsMm } = plan
  const job: ClusterJob = {
    gyrusVersion: version,
    study: plan.study,
    cohort: plan.cohort.id,
    selection: plan.selection,
    plan: { recipe, needs, mainExamCount, marginsMm },
    stages: usesNyul(recipe.preprocessing) ? ['prepare', 'measure'] : ['measure'],
    tasks: shares.length,
  }
  await makeFolder(join(path, 'logs'))
  const scripts = slurmScripts({ stages: job.stages, cpus, workspacePath: workspace.path, outPath })
  for (const [name, text] of scripts) await writeFile(join(path, name), text, { mode: 0o777 })
  await writeJson(jobPath(path), job)
  return { exams: plan.exams.length, tasks: job.tasks, submitPath: join(path, 'submit.sh') }
}
