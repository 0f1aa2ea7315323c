import { join } from 'node:path'
import type { ClusterStage } from '../../contract/api/cluster'
import { packagePath } from '../installation'

interface ScriptSettings {
  readonly stages: readonly ClusterStage[]
  readonly cpus: number
  readonly workspacePath: string
  /** Absent for a segmentation job, which writes no results. */
  readonly outPath?: string
}

/** Quotes any text as a single shell word. */
const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** Without this, the installed application's executable would open the window. */
const asNode = process.versions.electron ? 'env ELECTRON_RUN_AS_NODE=1 ' : ''
const cliPath = join(packagePath, 'out', 'main', 'cli.js')
const gyrus = `${asNode}${quoted(process.execPath)} ${quoted(cliPath)}`

/**
 * User text must stay below the first command: above it, Slurm would read the text as a directive.
 */
function batchScript(name: string, log: string, cpus: number, command: string): string {
  return `#!/bin/sh
#SBATCH --job-name=gyrus-${name}
#SBATCH --output=logs/${log}.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=${cpus}
#SBATCH --time=12:00:00
set -eu
exec ${gyrus} --jobs "\${SLURM_CPUS_PER_TASK:-${cpus}}" cluster ${command}
`
}

function submitScript(stages: readonly ClusterStage[]): string {
  return `#!/bin/sh
# Submits the tasks that have not finished, and then the job that gathers their work.
# Its arguments go to every sbatch, as in: sh submit.sh --partition=short --time=2:00:00
set -eu
cd -- "$(dirname -- "$0")"

# Slurm refuses two kinds of memory request, so ours is made only where you make none.
memory=--mem-per-cpu=4G
for option in "$@"; do
  case $option in --mem | --mem=* | --mem-per-*) memory= ;; esac
done
[ -z "\${SBATCH_MEM_PER_NODE:-}\${SBATCH_MEM_PER_GPU:-}" ] || memory=

# With afterok, a job would wait for ever on a failed task. With afterany, it ends and names the task.
after=
for stage in ${stages.join(' ')}; do
  tasks=$(${gyrus} cluster status . --unfinished "$stage")
  [ -n "$tasks" ] || continue
  job=$(sbatch --parsable $memory "$@" $after --array="$tasks" "$stage.sbatch")
  after=--dependency=afterany:\${job%%;*}
  echo "$stage: job $job"
done
job=$(sbatch --parsable $memory "$@" $after gather.sbatch)
echo "gather: job $job"
`
}

/** The text of each script, by file name. The scripts run in the job's folder. */
export function slurmScripts({
  stages,
  cpus,
  workspacePath,
  outPath,
}: ScriptSettings): Map<string, string> {
  const workspace = `--workspace ${quoted(workspacePath)}`
  const gather = `gather . ${workspace}${outPath ? ` --out ${quoted(outPath)}` : ''}`
  const scripts = new Map([
    ['submit.sh', submitScript(stages)],
    ['gather.sbatch', batchScript('gather', 'gather', cpus, gather)],
  ])
  for (const stage of stages) {
    const task = `task . ${stage} "$SLURM_ARRAY_TASK_ID" ${workspace}`
    scripts.set(`${stage}.sbatch`, batchScript(stage, `${stage}-%a`, cpus, task))
  }
  return scripts
}
