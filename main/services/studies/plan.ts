import { InputError } from '../../contract/errors'
import type { PlannedRun } from '../../contract/jobs/studies'
import { message, type Note } from '../../contract/messages'
import type { RunPlan, Selection } from '../../contract/run'
import type { CohortChoice } from '../../store/queries/cohorts'
import { importedTablesOf } from '../../store/queries/imported-features'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'

/** Fits a study to a cohort as it now stands. A study with no outcome takes every patient. */
export async function planStudy(
  context: Context,
  study: Readonly<Record<string, unknown>>,
  choice: CohortChoice,
  selection?: Selection | null,
): Promise<PlannedRun> {
  const workspace = context.workspace()
  const cohort = await loadCohort(workspace, choice)
  const readsTables = Array.isArray(study.featureTables) && study.featureTables.length > 0
  const tables = readsTables ? await importedTablesOf(workspace.db, cohort.id) : []
  const text = await context.run('studies.plan', { study, cohort, tables, selection })
  return JSON.parse(text) as PlannedRun
}

export function problemsOfRun({ plan, problems }: PlannedRun): readonly Note[] {
  const unasked = message('The study has no outcome.', {
    action: 'Say what it should predict',
    setting: 'outcome',
  })
  return plan.study.outcome ? problems : [unasked, ...problems]
}

export function refuseProblems(plan: RunPlan, problems: readonly Note[]): void {
  if (problems.length === 0) return
  const cause = `The study "${plan.study.name}" cannot run on the cohort ${plan.cohort.name}.`
  throw new InputError({ cause, remedies: [], details: problems })
}

/** The plan of a study that can run. */
export async function runnablePlan(
  context: Context,
  study: Readonly<Record<string, unknown>>,
  choice: CohortChoice,
  selection?: Selection | null,
): Promise<RunPlan> {
  const planned = await planStudy(context, study, choice, selection)
  refuseProblems(planned.plan, problemsOfRun(planned))
  return planned.plan
}
