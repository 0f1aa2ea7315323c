import { join } from 'node:path'
import type { Command } from 'commander'
import type { Invoke } from '../../contract/api'
import { changedPatients, isOutOfDate } from '../../rules/out-of-date'
import type { RunEnding, RunSummary } from '../../contract/run'
import { absolutePath, wholeNumber } from '../arguments'
import { aligned, inWorkspace, workspaceCommand } from '../in-workspace'

/** Copies a run's files out, and gives its verdict and then the report's path. */
export async function exportLines(
  invoke: Invoke,
  { id, verdict }: Pick<RunEnding, 'id' | 'verdict'>,
  outPath: string,
): Promise<string[]> {
  await invoke('runs.export', { id, outPath })
  return [verdict, join(outPath, 'report.html')]
}

async function stateOf(invoke: Invoke, { id, state }: RunSummary): Promise<string> {
  if (state !== 'done') return state
  const staleness = await invoke('runs.staleness', { id })
  const count = changedPatients(staleness)
  const reasons = [
    staleness.olderMethod && 'older method',
    count > 0 && `patients changed: ${count}`,
  ]
  return isOutOfDate(staleness) ? `out of date (${reasons.filter(Boolean).join('; ')})` : state
}

export function addRunsCommands(program: Command): void {
  const runs = program
    .command('runs')
    .description('List, export, repeat or delete the runs of a workspace')
  const ofRun = (name: string, description: string): Command =>
    workspaceCommand(runs, name, description).argument('<id>', "the run's number", wholeNumber(1))

  workspaceCommand(runs, 'list', 'List the runs, the latest first').action(
    (_: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        const rows = [['run', 'study', 'cohort', 'started', 'headline', 'state']]
        for (const run of await invoke('runs.list', {})) {
          const { id, name, cohortName, createdAt, headline } = run
          const score = headline ? `${headline.metric} ${headline.value.toFixed(3)}` : ''
          rows.push([String(id), name, cohortName, createdAt, score, await stateOf(invoke, run)])
        }
        return aligned(rows)
      }),
  )
  for (const [name, call, description] of [
    ['export', 'runs.get', "Write a run's results, report and model to a folder"],
    ['repeat', 'runs.repeat', 'Run again with the very images, values and seed that a run had'],
  ] as const) {
    ofRun(name, description)
      .requiredOption('--out <dir>', 'the folder for the results', absolutePath)
      .action((id: number, { out }: { out: string }, command: Command) =>
        inWorkspace(command, async (invoke) => {
          await invoke('runs.prepareExport', { outPath: out })
          const run = await invoke(call, { id })
          const verdict =
            'verdict' in run ? run.verdict : run.results ? run.results.verdict : run.summary
          return exportLines(invoke, { id: run.id, verdict }, out)
        }),
      )
  }
  ofRun('delete', 'Delete a run and its files').action((id: number, _: unknown, command: Command) =>
    inWorkspace(command, async (invoke) => {
      await invoke('runs.delete', { id })
      return [`Run ${id} is deleted.`]
    }),
  )
}
