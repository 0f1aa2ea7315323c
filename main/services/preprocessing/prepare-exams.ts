import {
  type Needs,
  type NyulScale,
  type PreparedExam,
  type PreprocessingSettings,
  type SourceExam,
  usesNyul,
} from '../../contract/preprocessing'
import { learnNyulScale } from '../../rules/choose-scans'
import { saveQuality } from '../../store/queries/quality'
import type { Context } from '../context'
import { type CaseResult, eachCase } from '../each-case'
import { noteInterner } from '../note-interner'
import { finishExam, stageExam } from './prepare-exam'
import { workspaceStorage } from './steps'

export interface Preparation<Exam> {
  /** In the order of the exams. One that failed has been reported through `context.fail`. */
  readonly exams: readonly CaseResult<Exam, PreparedExam>[]
  /** Null unless the study asks for Nyul's standardisation. */
  readonly scale: NyulScale | null
}

/** Takes exams from raw to ready. With `frozenScale`, nothing is learned from them. */
export async function prepareExams<Exam extends SourceExam>(
  context: Context,
  exams: readonly Exam[],
  settings: PreprocessingSettings,
  needs: Needs,
  frozenScale?: NyulScale | null,
): Promise<Preparation<Exam>> {
  const workspace = context.workspace()
  const storage = workspaceStorage(workspace)
  const shared = noteInterner()
  const staged = await eachCase(
    context,
    'Preprocessing',
    exams,
    ({ subject }) => subject,
    async (exam) => {
      const ready = await stageExam(context, storage, exam, settings, needs)
      if (exam.id !== undefined) await saveQuality(workspace, exam.id, ready.quality)
      for (const { concern, sequence, summary } of ready.quality) {
        if (concern >= 1) context.note(`Check ${`${exam.subject} ${sequence}`.trim()}: ${summary}`)
      }
      return { ...ready, notes: shared(ready.notes) }
    },
    // A worker keeps the volumes that the steps of one exam share.
    0,
  )
  if (!usesNyul(settings)) return { exams: staged, scale: null }

  const succeeded = staged.filter((result) => result.value !== undefined)
  const scale = frozenScale ?? learnNyulScale(succeeded.flatMap(({ value }) => value.scans))
  const finished = await eachCase(
    context,
    'Standardising',
    succeeded,
    (result) => result.case.subject,
    ({ value }) => {
      const ready = finishExam(value, scale)
      return { ...ready, notes: shared(ready.notes) }
    },
  )
  const byExam = new Map(finished.map((result) => [result.case.case, result]))
  return {
    exams: staged.map((result) => ({ ...(byExam.get(result.case) ?? result), case: result.case })),
    scale,
  }
}
