import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import { causeOf } from '../../contract/messages'
import { type ReportFacts, reportFiles } from '../../contract/report'
import type { Results } from '../../contract/results'
import {
  type DescriptiveRun,
  type RunAccount,
  type RunDetails,
  runFiles,
  type RunPlan,
} from '../../contract/run'
import type { Study } from '../../contract/study'
import { upgradeAnalysis, upgradeRecipe } from '../../rules/upgrade-recipe'
import { requireRun, studyOfRun } from '../../store/queries/runs'
import type { Workspace } from '../../store/workspace'

interface Stored {
  plan: RunPlan
  account: RunAccount
  results: Results
  facts: ReportFacts
}

export async function readRunFile<Name extends keyof Stored>(
  workspace: Workspace,
  id: number,
  name: Name,
): Promise<Stored[Name]> {
  const path = join(workspace.runPath(id), { ...runFiles, ...reportFiles }[name])
  try {
    return JSON.parse(await readFile(path, 'utf8')) as Stored[Name]
  } catch {
    throw new InputError(
      `${path} is missing or damaged. Restore the workspace from a backup, or run the study again.`,
    )
  }
}

export async function finishedRun(workspace: Workspace, id: number): ReturnType<typeof requireRun> {
  const run = await requireRun(workspace.db, id)
  if (run.state === 'done') return run
  throw new InputError(
    `Run ${id} has no results: it ${run.state === 'running' ? 'is still running' : 'did not finish'}.`,
  )
}

/** The study of any run, finished or not, upgraded to the current format. */
export async function storedStudy({ db }: Workspace, id: number): Promise<Study> {
  const study = await studyOfRun(db, id)
  return { ...upgradeRecipe(study), analysis: upgradeAnalysis(study.analysis) }
}

export async function runDetails(
  workspace: Workspace,
  id: number,
): Promise<RunDetails | DescriptiveRun> {
  const run = await finishedRun(workspace, id)
  const { study, notes, exclusions, cases } = await readRunFile(workspace, id, 'plan')
  const patients = new Map([
    ...cases.map(({ patient, patientId }) => [patient, patientId] as const),
    ...cases.map(({ name, patientId }) => [name, patientId] as const),
  ])
  return {
    ...run,
    study,
    notes: notes.map(causeOf),
    exclusions,
    patients: Array.from(patients, ([name, patientId]) => ({ name, id: patientId })),
    account: await readRunFile(workspace, id, 'account'),
    ...(study.outcome
      ? { results: await readRunFile(workspace, id, 'results') }
      : { summary: (await readRunFile(workspace, id, 'facts')).description?.summary ?? '' }),
  }
}
