import type { Application } from '../../contract/api/models'
import type { Cohort, Exam, StoredSegmentation } from '../../contract/cohort'
import { about, message } from '../../contract/messages'
import { type SegmenterChoice, shippedSegmenter } from '../../contract/segmenting'
import type { Recipe } from '../../contract/study'
import { masksToMeasure } from '../../rules/masks'
import { sequenceNamesFor } from '../../rules/models'
import type { CohortChoice } from '../../store/queries/cohorts'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { refuseInterrupted } from '../studies/machine-faults'
import { chooseSegmenter, fullFile } from './library'
import { segmentCohort } from './segment-cohort'

const pending = 'pending-'

/** Whether a planned exam's mask has yet to be made. */
export const isPending = (mask?: { readonly key: string } | null): boolean =>
  mask?.key.startsWith(pending) ?? false

/**
 * The cohort as it will be once the segmenter has given a mask to each exam that lacks one, so that
 * a study can be checked before any is made.
 */
export async function withPendingMasks(
  context: Context,
  cohort: Cohort,
  segmenter: string,
  reader: string | undefined,
): Promise<Cohort> {
  const { id, labels } = await fullFile(context, await chooseSegmenter(context, { segmenter }))
  const withMask = (exam: Exam): Exam => {
    if (exam.scans.length === 0 || masksToMeasure(exam, reader).length > 0) return exam
    const mask: StoredSegmentation = {
      ...{ id: 0, kind: 'tumour', reader: id, version: 1, sequence: null },
      ...{ key: `${pending}${exam.id}`, origin: 'automatic', accepted: false, createdAt: '' },
      summary: {
        grid: exam.scans[0].summary.grid,
        labels: labels.map((label) => ({ ...label, layer: 0, voxelCount: 1 })),
        segmenter: id,
      },
    }
    return { ...exam, segmentations: [...exam.segmentations, mask] }
  }
  const patients = cohort.patients.map((own) => ({ ...own, exams: own.exams.map(withMask) }))
  return { ...cohort, patients }
}

/** Segments some exams for a study or a model. One that cannot be segmented is left with no mask. */
export async function segmentFor(
  context: Context,
  cohort: number,
  examIds: readonly number[],
  settings: SegmenterChoice & Pick<Recipe, 'sequenceNames'>,
): Promise<void> {
  if (examIds.length === 0) return
  const fail: Context['fail'] = (subject, note) => context.note(about(subject, note))
  const request = { ...settings, cohort, examIds: [...examIds], missing: false }
  const { reader, exams, interrupted } = await segmentCohort({ ...context, fail }, request)
  refuseInterrupted(interrupted)
  if (exams.length > 0)
    context.note(`Exams that had no mask, and were segmented by ${reader}: ${exams.length}.`)
}

/** Segments a cohort's exams that have no mask, where a model's recipe or its user names a segmenter. */
export async function segmentForModel(
  context: Context,
  modelPath: string,
  settings: Application,
  choice: CohortChoice,
): Promise<void> {
  const { id, patients } = await loadCohort(context.workspace(), choice)
  const bare = patients
    .flatMap(({ exclusion, exams }) => (exclusion === null ? exams : []))
    .filter(({ scans, segmentations }) => scans.length > 0 && segmentations.length === 0)
  if (bare.length === 0) return
  const { recipe } = await context.run('models.inspect', { path: modelPath })
  const { segmenter = recipe?.segmenter, segmenterPath } = settings
  if (!recipe) return
  if ((segmenter ?? segmenterPath) === undefined) {
    const action = 'For gliomas, segment them automatically'
    const remedy = { action, setting: 'segmenter', value: shippedSegmenter }
    return context.note(
      message('Some exams have no mask, and the model names no segmenter.', remedy),
    )
  }
  const present = new Set(bare.flatMap(({ scans }) => scans.map(({ sequence }) => sequence)))
  const sequenceNames = sequenceNamesFor(recipe, settings, present)
  const examIds = bare.map((exam) => exam.id)
  await segmentFor(context, id, examIds, { segmenter, segmenterPath, sequenceNames })
}
