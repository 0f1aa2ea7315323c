import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { InputError } from '../../contract/errors'
import { scanOf } from '../../rules/choose-scans'
import { frameOf, sourceExam } from '../../rules/source-exam'
import { sameGrid } from '../../contract/viewing'
import { saveDerived } from '../../store/queries/derived'
import { loadCohort, loadExam } from '../../store/queries/load-cohort'
import { findReview } from '../../store/queries/reviews'
import { segmentationVersions } from '../../store/queries/segmentations'
import type { Workspace } from '../../store/workspace'
import { contentKey } from '../content-key'
import { findDraft } from './edits'
import type { Handler, InputOf } from './handler'
import { placedGrid } from './placement'
import { currentVerdict } from './review'

const thumbnailPx = 384

async function examIdOf(workspace: Workspace, target: InputOf<'viewing.exam'>): Promise<number> {
  if ('examId' in target) return target.examId
  const { name, patients } = await loadCohort(workspace, target.cohort)
  const exams = patients.find(({ code }) => code === target.patient)?.exams ?? []
  const exam = target.exam ? exams.find(({ name }) => name === target.exam) : exams.at(0)
  if (exam) return exam.id
  throw new InputError(`${target.patient} has no such scans in ${name}. Import them to see them.`)
}

export const viewExam: Handler<'viewing.exam'> = async (context, target) => {
  const workspace = context.workspace()
  const { cohort, patient, exam } = await loadExam(workspace, await examIdOf(workspace, target))
  const { id, name, scans, segmentations, brainMask } = exam
  return {
    cohort: { id: cohort.id, labels: cohort.labels },
    patient: { id: patient.id, code: patient.code, exclusion: patient.exclusion },
    exam: { id, name, scans, segmentations, brainMask },
    exams: patient.exams.map((other) => ({ id: other.id, name: other.name })),
    versions: await segmentationVersions(workspace.db, id),
    draft: (await findDraft(workspace, id)) ?? null,
    accepted: currentVerdict(exam, await findReview(workspace.db, id)) === 'accepted',
  }
}

export const thumbnail: Handler<'viewing.thumbnail'> = async (
  context,
  { examId, sequence, plane },
) => {
  const workspace = context.workspace()
  const { patient, exam } = await loadExam(workspace, examId)
  const source = sourceExam(patient, exam)
  const scan = scanOf(source, sequence)
  const drawn = exam.segmentations.at(0)
  const drawnOn = source.segmentation ? frameOf(source, source.segmentation) : scan
  // Assume that scans on the same grid are aligned. That is nearly always true, and registration is
  // too slow for a gallery.
  const isAligned = sameGrid(scan.grid, drawnOn.grid) && !scan.adjustment && !drawnOn.adjustment
  const placed = isAligned
    ? scan.grid
    : await placedGrid(context, patient, exam, sequence, drawnOn.sequence)
  const key = contentKey('viewing.thumbnail/2', [
    scan.key,
    placed,
    plane,
    drawn?.key,
    drawn?.summary.labels,
  ])
  const outputPath = workspace.derivedPath(key, '.png')
  if (!existsSync(outputPath)) {
    await context.run('viewing.thumbnail', {
      imagePath: workspace.volumePath(scan.key),
      segmentation: drawn && {
        path: workspace.volumePath(drawn.key),
        labels: drawn.summary.labels,
      },
      placed,
      plane,
      sizePx: thumbnailPx,
      outputPath,
    })
    await saveDerived(workspace, { key, examId, result: {} })
  }
  return `data:image/png;base64,${await readFile(outputPath, 'base64')}`
}
