import { existsSync } from 'node:fs'
import type { CorrectionTarget, Scribbling } from '../../contract/api/segmenting'
import { InputError } from '../../contract/errors'
import { entryOf, namedByValue } from '../../contract/labels'
import { canvasOf, chooseReference } from '../../contract/preprocessing-plan'
import { segmenterAlgorithm, type SegmenterLabel } from '../../contract/segmenting'
import { sourceExam } from '../../contract/source-exam'
import type { Packed } from '../../contract/viewing'
import { saveDerived } from '../../store/queries/derived'
import { loadExam } from '../../store/queries/load-cohort'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { workspaceStorage } from '../preprocessing/steps'
import { chooseSegmenter } from './library'
import { onPlacedExam, placementInputs } from './place-exam'
import { readingFinder } from './segment-exam'

interface PreparedCorrection {
  readonly path: string
  readonly labels: readonly SegmenterLabel[]
}

/** Works out what the segmenter sees of an exam, or recalls it. */
export async function prepareCorrection(
  context: Context,
  { examId, sequence, segmenter, grid }: CorrectionTarget,
): Promise<PreparedCorrection> {
  const workspace = context.workspace()
  const { patient, exam: stored } = await loadExam(workspace, examId)
  const exam = { ...sourceExam(patient, stored), baseline: null }
  const usual = chooseReference(exam, exam.scans.map((scan) => scan.sequence), undefined)
  const canvas = canvasOf(exam, { key: '', grid, sequence }, usual)
  const chosen = await chooseSegmenter(context, { segmenter })
  const { file, used } = await readingFinder(context, chosen, [])(exam, canvas.sequence)
  const key = contentKey(`segmenting.correction/${segmenterAlgorithm}`, [
    file.fingerprint,
    placementInputs(exam, used),
    grid,
  ])
  const path = workspace.derivedPath(key, '.correction')
  if (!existsSync(path)) {
    const request = { segmenterPath: file.path, grid, outputPath: path }
    await onPlacedExam(context, workspaceStorage(workspace), exam, used, (files) =>
      context.run('segmenting.startCorrection', { ...request, exam: files }),
    )
    await saveDerived(workspace, { key, examId, result: {} })
  }
  return { path, labels: file.labels }
}

export async function scribble(
  context: Context,
  { packed, labels, strokes, ...target }: Scribbling,
): Promise<Packed> {
  const { path, labels: own } = await prepareCorrection(context, target)
  const drawn = labels.filter(({ layer }) => layer === 0)
  const values = namedByValue(own, drawn).flatMap((label, n) => {
    const entry = entryOf(drawn, label)
    return entry ? [[own[n].value, entry.value] as const] : []
  })
  const newest = labels.find(({ value }) => value === strokes.at(-1)?.label)
  if (newest && values.every(([, value]) => value !== newest.value)) {
    throw new InputError(
      `The segmenter knows ${own.map(({ name }) => name).join(', ')}, and not ${newest.name}. Draw that with the brush, or train a segmenter on this cohort.`,
    )
  }
  return context.run('segmenting.correct', { correctionPath: path, packed, strokes, values })
}
