import { InputError } from '../../contract/errors'
import { type FoundExam, tumourMask } from '../../contract/folder'
import type { NewExam } from '../../store/queries/exams'
import type { Context } from '../context'
import { studyKeyTag } from './exam-names'
import type { Recognised } from './plan-folder'
import { isMask } from './recognise'

export interface ExamToStore {
  readonly patient: string
  readonly exam: FoundExam
  /** Patient and exam, for messages. */
  readonly subject: string
  readonly taken: readonly Recognised[]
}

/** Says which image is meant without its path or description, either of which may hold a name. */
export function imageLabel({ sequence, image }: Recognised): string {
  return `${sequence}${image.seriesNumber ? ` (series ${image.seriesNumber})` : ''}`
}

/** Copies an exam's images into the workspace, and adds the key of each to `made`. */
export async function storeExam(
  context: Context,
  { exam, taken }: ExamToStore,
  made: Set<string>,
): Promise<Pick<NewExam, 'scans' | 'segmentations'>> {
  const { volumesPath } = context.workspace()
  const scans: NewExam['scans'][number][] = []
  const segmentations: NewExam['segmentations'][number][] = []
  for (const one of taken.toSorted(
    (a, b) => Number(isMask(a.sequence)) - Number(isMask(b.sequence)),
  )) {
    const { image, sequence, reader } = one
    const request = {
      sourcePath: image.path,
      dicom: image.dicom,
      volumesPath,
      shownAs: imageLabel(one),
    }
    if (isMask(sequence)) {
      const imageGrid = image.grid ?? scans.at(0)?.summary.grid
      const { key, ...summary } = await context.run('imaging.storeSegmentation', {
        ...request,
        imageGrid,
      })
      made.add(key)
      if (summary.labels.every(({ voxelCount }) => voxelCount === 0)) {
        throw new InputError(`${request.shownAs}: it is empty. Mend it, or leave it out.`)
      }
      const drawnOn = taken.find((scan) => scan.image.id === image.drawnOn)?.sequence
      segmentations.push({
        kind: sequence === tumourMask ? 'tumour' : 'brain',
        reader,
        key,
        summary,
        sequence: drawnOn,
      })
    } else {
      const {
        key,
        tags,
        identifiers: _,
        ...summary
      } = await context.run('imaging.storeScan', request)
      made.add(key)
      const study = exam.studyKey && { [studyKeyTag]: exam.studyKey }
      scans.push({ sequence: sequence ?? '', key, summary, tags: { ...tags, ...study } })
    }
  }
  return { scans, segmentations }
}
