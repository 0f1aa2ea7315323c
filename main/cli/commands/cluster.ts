import { Argument, type Command, Option } from 'commander'
import { type ClusterStage, clusterStages, type WrittenJob } from '../../contract/api/cluster'
import { absolutePath, wholeNumber } from '../arguments'
import {
  cohortCommand,
  inWorkspace,
  printLines,
  workspaceCommand,
  type WorkspaceOptions,
} from '../in-workspace'
import {
  addSegmentOptions,
  segmentedLines,
  type SegmentOptions,
  segmentSettingsOf,
} from '../segmenter-options'
import { withServices } from '../with-services'
import { exportLines } from './runs'
import { runCommand, runRequestOf } from './studies'

interface PlanOptions {
  readonly job: string
  readonly out: string
  readonly tasks?: number
  readonly cpus?: number
}

const jobArgument = (): Argument =>
  new Argument('<job>', "the job's folder").argParser((text) => absolutePath(text))

function addJobOptions(command: Command): Command {
  return command
    .requiredOption('--job <dir>', 'a new folder for the job', absolutePath)
    .option('--tasks <n>', 'the most tasks to share the patients (default: 100)', wholeNumber(1))
    .option('--cpus <n>', 'the cores of each task (default: 1)', wholeNumber(1))
}

function submitLines({ exams, tasks, submitPath }: WrittenJob): string[] {
  console.error(`${exams} exams in ${tasks} tasks. To submit them, run:`)
  return [submitPath]
}

function addSegment(cluster: Command): void {
  const description = 'Write the scripts that segment a cohort as a Slurm job array'
  addJobOptions(addSegmentOptions(cohortCommand(cluster, 'segment', description))).action(
    (options: Omit<PlanOptions, 'out'> & SegmentOptions, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => {
        const { job: path, tasks, cpus } = options
        const request = { ...segmentSettingsOf(options), cohort, path, tasks, cpus }
        return submitLines(await invoke('cluster.planSegmenting', request))
      }),
  )
}

function addPlan(cluster: Command): void {
  const description = 'Write the scripts that run a study as a Slurm job array'
  addJobOptions(runCommand(cluster, 'plan <study>', description)).action(
    (source: string, { job, out, tasks, cpus }: PlanOptions, command: Command) =>
      withServices(command, async (invoke) => {
        const request = await runRequestOf(invoke, source, command)
        const written = await invoke('cluster.plan', {
          ...request,
          path: job,
          outPath: out,
          tasks,
          cpus,
        })
        printLines(submitLines(written))
      }),
  )
}

function addStatus(cluster: Command): void {
  cluster
    .command('status')
    .description('Say which tasks of a job have finished')
    .addArgument(jobArgument())
    .addOption(
      new Option('--unfinished <stage>', 'print only these tasks, as sbatch takes them').choices(
        clusterStages,
      ),
    )
    .action((path: string, options: { unfinished?: ClusterStage }, command: Command) =>
      withServices(command, async (invoke) => {
        const stages = await invoke('cluster.status', { path })
        printLines(
          stages.flatMap(({ stage, tasks, unfinished }) => {
            if (options.unfinished) return stage === options.unfinished ? unfinished.join() : []
            const left = unfinished.length > 0 ? ` Unfinished: ${unfinished.join(', ')}.` : ''
            return `${stage}: ${tasks - unfinished.length} of ${tasks} tasks have finished.${left}`
          }),
        )
      }),
    )
}

export function addClusterCommands(program: Command): void {
  const cluster = program.command('cluster').description('Share a study among the nodes of Slurm')
  addPlan(cluster)
  addSegment(cluster)
  addStatus(cluster)
  workspaceCommand(cluster, 'task', "Compute one task's share, as the job's scripts do")
    .addArgument(jobArgument())
    .addArgument(new Argument('<stage>', 'the array').choices(clusterStages))
    .argument('<n>', "the task's index", wholeNumber(0))
    .action(
      (
        path: string,
        stage: ClusterStage,
        task: number,
        { workspace }: WorkspaceOptions,
        command: Command,
      ) =>
        withServices(command, (invoke) =>
          invoke('cluster.task', { path, stage, task, workspacePath: workspace }),
        ),
    )
  workspaceCommand(
    cluster,
    'gather',
    "Take in the tasks' work, and save the masks or finish the study",
  )
    .addArgument(jobArgument())
    .option('--out <dir>', "the folder for a study's results", absolutePath)
    .action((path: string, { out }: { out?: string }, command: Command) =>
      inWorkspace(command, async (invoke) => {
        if (!out) return segmentedLines(await invoke('cluster.gatherMasks', { path }))
        await invoke('runs.prepareExport', { outPath: out })
        return exportLines(invoke, await invoke('cluster.gather', { path }), out)
      }),
    )
}
