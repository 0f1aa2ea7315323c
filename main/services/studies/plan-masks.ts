import type { Cohort, Exam } from '../../contract/cohort'
import { unnamedReader } from '../../contract/mask-comparison'
import { message, type Note } from '../../contract/messages'
import type { RunPlan } from '../../contract/run'
import { countMasks, maskCountsText, masksToMeasure } from '../../rules/masks'

const examsOf = ({ patients }: Cohort): Exam[] => patients.flatMap(({ exams }) => exams)

/** The cohort with only the masks that a study may measure, and each exam's main one first. */
export function withMasksOf(cohort: Cohort, reader: string | undefined): Cohort {
  const narrowed = (exam: Exam): Exam => ({ ...exam, segmentations: masksToMeasure(exam, reader) })
  const patients = cohort.patients.map((own) => ({ ...own, exams: own.exams.map(narrowed) }))
  return { ...cohort, patients }
}

export function readerProblems(cohort: Cohort, reader: string | undefined): Note[] {
  const exams = examsOf(cohort)
  if (!reader || exams.some((exam) => masksToMeasure(exam, reader).length > 0)) return []
  const masks = exams.flatMap(({ segmentations }) => segmentations)
  const known = [...new Set(masks.map((mask) => mask.reader || unnamedReader))].join(', ') || 'none'
  const remedy = { action: 'Choose another', setting: 'reader' }
  return [message(`No mask is by the reader ${reader}. The readers are: ${known}.`, remedy)]
}

/** Adds to a plan how many of its masks are automatic, accepted and edited. */
export function withMaskCounts(plan: RunPlan, cohort: Cohort): RunPlan {
  const measured = new Set(plan.exams.slice(0, plan.mainExamCount).map(({ id }) => id))
  const masks = countMasks(
    examsOf(cohort).flatMap(({ id, segmentations }) => (measured.has(id) ? segmentations[0] : [])),
  )
  const text = maskCountsText(masks)
  return { ...plan, masks, notes: text ? [...plan.notes, text] : plan.notes }
}
