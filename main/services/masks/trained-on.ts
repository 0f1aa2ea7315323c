import type { StoredSegmentation } from '../../contract/cohort'
import { shippedSegmenter } from '../../contract/segmenting'
import { groupBy } from '../../rules/group-by'
import { segmentationVersions } from '../../store/queries/segmentations'
import { listSegmenters } from '../../store/queries/segmenters'
import type { Context } from '../context'
import { chooseSegmenter, fullFile } from '../segmenting/library'

interface ComparedExam {
  readonly exam: { readonly id: number }
  readonly masks: readonly StoredSegmentation[]
}

/**
 * Warns if a compared mask comes from a segmenter that was trained on the same exam. Every version
 * of the exam's masks is checked, since the training mask may have been edited since.
 */
export async function warnIfTrainedOn(
  context: Context,
  compared: readonly ComparedExam[],
): Promise<void> {
  const { db } = context.workspace()
  const available = [shippedSegmenter, ...(await listSegmenters(db)).map(({ id }) => id)]
  const uses = compared.flatMap(({ exam, masks }) =>
    available
      .filter((id) => masks.some(({ summary }) => summary.segmenter === id))
      .map((segmenter) => ({ segmenter, examId: exam.id })),
  )
  for (const [segmenter, segmented] of groupBy(uses, (use) => use.segmenter)) {
    const exams = []
    for (const { examId } of segmented) {
      const versions = await segmentationVersions(db, examId)
      exams.push(versions.map(({ summary }) => summary.labels.map((label) => label.voxelCount)))
    }
    const { path } = await fullFile(context, await chooseSegmenter(context, { segmenter }))
    const count = await context.run('segmenting.countSeen', { path, exams })
    if (count === 0) continue
    context.note(
      `The segmenter ${segmenter} was trained on ${count} of these ${compared.length} exams, so its Dice here is too high. Judge it on other patients.`,
    )
  }
}
