import { InputError } from '../../contract/errors'
import { countNotes } from '../../rules/exam-notes'
import { learnsHabitats } from '../../rules/habitats'
import type { ExamValues, PlanValues } from '../../contract/jobs/studies'
import type { NyulScale, PreparedExam } from '../../contract/preprocessing'
import type { ExamPlan, RunAccount } from '../../contract/run'
import { withoutPaths } from '../../rules/without-paths'
import type { Recipe } from '../../contract/study'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { prepareExams } from '../preprocessing/prepare-exams'
import { noteInterner } from '../note-interner'
import { withLearnedHabitats } from './learn-habitats'
import { withVolumeDamageCheck } from './machine-faults'
import { measureExam, workspaceMeasurements } from './measure-exam'

export interface MeasuredPlan<Values> {
  /** The plan's recipe, with the learned clusters of its habitats. */
  readonly recipe: Recipe
  readonly values: PlanValues<Values>
  /** In the order of the plan's exams. Null if preprocessing failed. */
  readonly prepared: readonly (PreparedExam | null)[]
  readonly account: RunAccount
  /** How many exams failed with a `MachineFault`. */
  readonly interrupted: number
}

export const inMemory = (exam: ExamValues): Promise<ExamValues> => Promise.resolve(exam)

/**
 * Preprocesses a plan's exams and extracts their features, passing each result to `keep`. If
 * `frozenScale` is given, no Nyul scale is learned from these exams.
 */
export async function measurePlan<Values>(
  given: Context,
  plan: ExamPlan,
  keep: (exam: ExamValues) => Promise<Values>,
  frozenScale: NyulScale | null = null,
): Promise<MeasuredPlan<Values>> {
  const { needs, exams, mainExamCount } = plan
  const context = withVolumeDamageCheck(given, exams)
  const main = await prepareExams(
    context,
    exams.slice(0, mainExamCount),
    plan.recipe.preprocessing,
    needs,
    frozenScale,
  )
  // The other readers' exams repeat the same scans, which must not count twice in the Nyul scale.
  const others = await prepareExams(
    context,
    exams.slice(mainExamCount),
    plan.recipe.preprocessing,
    needs,
    main.scale,
  )
  const preparations = [...main.exams, ...others.exams]
  const ready = preparations.filter((result) => result.value !== undefined)

  const recipe = learnsHabitats(plan.recipe)
    ? await withLearnedHabitats(context, plan.recipe, main.exams)
    : plan.recipe
  const { names, versions } = await context.run('studies.describe', { recipe })
  const store = await workspaceMeasurements(context.workspace(), names)
  const shared = noteInterner()
  const results = await eachCase(
    context,
    'Extracting features',
    ready,
    (result) => result.case.subject,
    async ({ case: exam, value: prepared }) => {
      const measuring = { plan: { ...plan, recipe }, versions, store }
      const { byMargin, extracted } = await measureExam(context, measuring, exam, prepared)
      const [{ notes, reasons, fewGreyLevels }] = byMargin
      const kept = []
      for (const { samples, values } of byMargin) kept.push(await keep({ samples, values }))
      return { kept, extracted, notes: shared(notes), reasons: shared(reasons), fewGreyLevels }
    },
  )
  const measured = results.filter((result) => result.value !== undefined)
  const coarse = measured.filter(({ value }) => value.fewGreyLevels)
  if (2 * coarse.length > measured.length) {
    throw new InputError(
      `In ${coarse.length} of ${measured.length} exams: ${coarse[0].value.fewGreyLevels}`,
    )
  }
  for (const { case: item, value } of coarse)
    context.note(`${item.case.subject}: ${value.fewGreyLevels}`)

  const byExam = new Map(measured.map(({ case: item, value }) => [item.case, value.kept]))
  const attempts = [...preparations, ...results]
  const failures = attempts.flatMap(({ failure }) => failure ?? [])
  return {
    recipe,
    values: exams.map((exam) => byExam.get(exam) ?? null),
    prepared: preparations.map(({ value }) => value ?? null),
    interrupted: attempts.filter(({ interrupted }) => interrupted).length,
    account: {
      format: 1,
      failures: failures.map(({ subject, message }) => ({
        patient: subject,
        reason: withoutPaths(message),
      })),
      notes: countNotes(
        measured.map(({ case: item, value }) => ({
          subject: item.case.subject,
          notes: [...item.value.notes, ...value.notes],
        })),
      ),
      missing: countNotes(
        measured.map(({ case: item, value }) => ({
          subject: item.case.subject,
          notes: value.reasons,
        })),
      ),
      quality: main.exams.flatMap(({ case: { subject }, value }) =>
        (value?.quality ?? []).map((score) => ({ subject, ...score })),
      ),
      scale: main.scale,
      exams: measured.length,
      extracted: measured.filter(({ value }) => value.extracted).length,
    },
  }
}
