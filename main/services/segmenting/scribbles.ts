import { existsSync } from 'node:fs'
import type { CorrectionTarget, Scribbling } from '../../contract/api/segmenting'
import type { Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { type CohortLabel, entryOf, namedByValue } from '../../rules/labels'
import {
  segmenterAlgorithm,
  type SegmenterLabel,
  shippedSegmenter,
} from '../../contract/segmenting'
import { frameOf, sourceExam } from '../../rules/source-exam'
import type { Packed } from '../../contract/viewing'
import { saveDerived } from '../../store/queries/derived'
import { loadExam } from '../../store/queries/load-cohort'
import { segmentationVersions } from '../../store/queries/segmentations'
import { listSegmenters } from '../../store/queries/segmenters'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { workspaceStorage } from '../preprocessing/steps'
import { chooseSegmenter, type ChosenSegmenter } from './library'
import { onPlacedExam, placementInputs } from './place-exam'
import { readingFinder } from './segment-exam'

interface PreparedCorrection {
  readonly path: string
  readonly labels: readonly SegmenterLabel[]
}

/** The mask's own segmenter if it is still here, or else the workspace's newest that can read the exam. */
async function segmenterToAsk(
  context: Context,
  { scans }: Exam,
  own: string | undefined,
): Promise<ChosenSegmenter> {
  const held = await listSegmenters(context.workspace().db)
  const isHere = own === shippedSegmenter || held.some(({ id }) => id === own)
  const newest = held.findLast(({ sequences }) =>
    sequences.every((name) => scans.some(({ sequence }) => sequence === name)),
  )
  return chooseSegmenter(context, { segmenter: isHere ? own : newest?.id })
}

/** Works out what the segmenter sees of an exam, or recalls it. */
export async function prepareCorrection(
  context: Context,
  { examId, sequence, segmenter, grid }: CorrectionTarget,
): Promise<PreparedCorrection> {
  const workspace = context.workspace()
  const { patient, exam: stored } = await loadExam(workspace, examId)
  const exam = { ...sourceExam(patient, stored), baseline: null }
  const drawnOn = frameOf(exam, { grid, sequence })
  const chosen = await segmenterToAsk(context, stored, segmenter)
  const made = (await segmentationVersions(workspace.db, examId)).findLast(
    ({ reader, origin }) => reader === chosen.id && origin === 'automatic',
  )
  const readingOf = readingFinder(context, chosen, made?.summary.sequenceNames ?? [])
  const { file, used } = await readingOf(exam, drawnOn.sequence)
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

/**
 * For each label of a mask, the segmenter's value and the mask's. A label that the segmenter does
 * not know, as a plain outline is, gets a spare value, which stands for tumour of no given kind.
 */
function valuePairs(
  own: readonly SegmenterLabel[],
  drawn: readonly CohortLabel[],
): [own: number, inMask: number][] {
  const isOutline = drawn.length === 1 && own.length > 1
  const entries = isOutline ? [] : namedByValue(own, drawn).map((label) => entryOf(drawn, label))
  const spare = Array.from({ length: 255 }, (_, n) => n + 1).filter((value) =>
    own.every((label) => label.value !== value),
  )
  return drawn.map((label, n) => {
    const known = entries.indexOf(label)
    return [known < 0 ? spare[n % spare.length] : own[known].value, label.value]
  })
}

export async function scribble(
  context: Context,
  { packed, labels, strokes, ...target }: Scribbling,
): Promise<Packed> {
  const { path, labels: own } = await prepareCorrection(context, target)
  const drawn = labels.filter(({ layer }) => layer === 0)
  const newest = labels.find(({ value }) => value === strokes.at(-1)?.label)
  if (newest && newest.layer !== 0)
    throw new InputError(`${newest.name} overlaps other labels. Correct it with the brush.`)
  const values = valuePairs(own, drawn)
  return context.run('segmenting.correct', { correctionPath: path, packed, strokes, values })
}
