import { InputError } from '../../contract/errors'
import type { PlannedRun } from '../../contract/jobs/studies'
import type { Note } from '../../contract/messages'
import type { PlannedExam, RunPlan, Selection } from '../../contract/run'
import type { CohortChoice } from '../../store/queries/cohorts'
import { importedTablesOf } from '../../store/queries/imported-features'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { isPending, segmentFor, withPendingMasks } from '../segmenting/before-planning'
import { readerProblems, withMaskCounts, withMasksOf } from './plan-masks'

type StudyInput = Readonly<Record<string, unknown>>

const textOf = (setting: unknown): string | undefined =>
  typeof setting === 'string' ? setting.trim() : undefined

/**
 * Plans a study on the current cohort. A study with no outcome uses every patient. With
 * `assumeSegmented`, masks that the study's segmenter has yet to make are treated as present.
 */
export async function planStudy(
  context: Context,
  study: StudyInput,
  choice: CohortChoice,
  selection?: Selection | null,
  assumeSegmented = false,
): Promise<PlannedRun> {
  const workspace = context.workspace()
  const stored = await loadCohort(workspace, choice)
  const segmenter = assumeSegmented && textOf(study.segmenter)
  const reader = textOf(study.reader)
  const whole = segmenter ? await withPendingMasks(context, stored, segmenter, reader) : stored
  const cohort = withMasksOf(whole, reader)
  const readsTables = Array.isArray(study.featureTables) && study.featureTables.length > 0
  const tables = readsTables ? await importedTablesOf(workspace.db, cohort.id) : []
  const text = await context.run('studies.plan', { study, cohort, tables, selection })
  const { plan, problems } = JSON.parse(text) as PlannedRun
  return {
    plan: withMaskCounts(plan, cohort),
    problems: [...readerProblems(whole, reader), ...problems],
  }
}

/**
 * Segments those of the given exams whose masks are still pending. Returns whether there were any.
 */
export async function segmentPending(
  context: Context,
  { cohort, recipe: { segmenter, sequenceNames } }: RunPlan,
  exams: readonly PlannedExam[],
): Promise<boolean> {
  const examIds = exams.flatMap(({ id, segmentation }) =>
    isPending(segmentation) ? (id ?? []) : [],
  )
  await segmentFor(context, cohort.id, examIds, { segmenter, sequenceNames })
  return examIds.length > 0
}

export function refuseProblems(plan: RunPlan, problems: readonly Note[]): void {
  if (problems.length === 0) return
  const cause = `The study "${plan.study.name}" cannot run on the cohort ${plan.cohort.name}.`
  throw new InputError({ cause, remedies: [], details: problems })
}

/**
 * Plans a study, and throws if it cannot run. If the study has a segmenter, exams with no mask are
 * segmented first.
 */
export async function runnablePlan(
  context: Context,
  study: StudyInput,
  choice: CohortChoice,
  selection?: Selection | null,
): Promise<RunPlan> {
  const checkedPlan = async (assumeSegmented: boolean): Promise<RunPlan> => {
    const planned = await planStudy(context, study, choice, selection, assumeSegmented)
    refuseProblems(planned.plan, planned.problems)
    return planned.plan
  }
  const provisional = await checkedPlan(true)
  return (await segmentPending(context, provisional, provisional.exams))
    ? checkedPlan(false)
    : provisional
}
