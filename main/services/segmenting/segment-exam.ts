import type { SegmenterSettings } from '../../contract/api/segmenting'
import { groupBy } from '../../rules/group-by'
import type { AutomaticMask, SegmenterFile } from '../../contract/jobs/segmenting'
import { type SegmentedExam, segmenterAlgorithm } from '../../contract/segmenting'
import { voxelVolumeMm3 } from '../../contract/viewing'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import type { Storage } from '../preprocessing/steps'
import { type ChosenSegmenter, fileFinder, shippedSequences } from './library'
import {
  type ExamResult,
  onPlacedExam,
  placementInputs,
  type UnreadExam,
  type UsedScan,
} from './place-exam'

type SequenceNames = SegmenterSettings['sequenceNames']

/** The segmenter's file for one exam, and the scans that it reads. The first is the reference. */
export interface Reading {
  readonly file: SegmenterFile
  readonly used: readonly UsedScan[]
}

export interface ExamMask extends ExamResult<AutomaticMask> {
  /** The scan that the mask lies on, by the exam's name for it. */
  readonly sequence: string
}

/** Masks are made on this scan's grid wherever an exam has it. */
const usualReference = 't1ce'

/** Chooses what to read of each exam. `reference` names the scan whose grid is wanted. */
export function readingFinder(
  context: Context,
  chosen: ChosenSegmenter,
  names: SequenceNames,
): (exam: UnreadExam, reference?: string | null) => Promise<Reading> {
  const fileFor = fileFinder(context, chosen)
  return async (exam, reference) => {
    const still = exam.scans.filter(({ frames = 1 }) => frames === 1).map((scan) => scan.sequence)
    const renamed = names
      .filter(({ cohort }) => still.includes(cohort))
      .map(({ study, cohort }) => ({ sequence: study, source: cohort }))
    const untouched = still.filter((own) =>
      names.every((pair) => pair.study !== own && pair.cohort !== own),
    )
    const scans = [...renamed, ...untouched.map((sequence) => ({ sequence, source: sequence }))]
    const file = await fileFor(scans.map(({ sequence }) => sequence))
    const read = file.sequences.flatMap(
      (name) => scans.find((scan) => scan.sequence === name) ?? [],
    )
    const first =
      scans.find(({ source }) => source === reference) ??
      scans.find(({ sequence }) => sequence === usualReference) ??
      read[0]
    return { file, used: [first, ...read.filter((scan) => scan !== first)] }
  }
}

export async function segmentExam(
  context: Context,
  storage: Storage,
  exam: UnreadExam,
  { file, used }: Reading,
  outputPath: string,
): Promise<ExamMask> {
  const result = await onPlacedExam(context, storage, exam, used, (files) =>
    context.run('segmenting.segment', { exam: files, segmenterPath: file.path, outputPath }),
  )
  return { ...result, sequence: used[0].source }
}

/** Segments an exam of a workspace, or recalls its mask. The key names the mask's volume. */
export async function segmentStoredExam(
  context: Context,
  storage: Storage,
  exam: UnreadExam,
  reading: Reading,
): Promise<ExamMask & { readonly key: string }> {
  const key = contentKey(`segmenting.segment/${segmenterAlgorithm}`, [
    reading.file.fingerprint,
    placementInputs(exam, reading.used),
  ])
  const known = await storage.find<ExamMask>(key)
  if (known) return { ...known, key }
  const result = await segmentExam(context, storage, exam, reading, storage.volumePath(key))
  await storage.save({ key, examId: exam.id ?? null, result, volumeKeys: [key] })
  return { ...result, key }
}

export interface FinishedExam {
  readonly subject: string
  readonly reading: Reading
  readonly mask: ExamMask
  readonly path: string | null
}

/** Tells the user what was done and what to look at, and sums up each exam. */
export function summariseSegmentedExams(
  context: Context,
  chosen: ChosenSegmenter,
  exams: readonly FinishedExam[],
): SegmentedExam[] {
  const sentencesOf = ({ reading: { file }, mask }: FinishedExam): string[] => {
    const absent = chosen.file
      ? []
      : shippedSequences.filter((sequenceSet) => !file.sequences.includes(sequenceSet))
    const alone = `There is no ${absent.join()} scan, so ${file.sequences.join()} alone was used, which is less accurate.`
    return [
      ...(absent.length > 0 ? [alone] : []),
      ...mask.preparation,
      ...mask.warnings,
      ...(mask.value.lesionCount === 0 ? ['No tumour was found, so the mask is empty.'] : []),
    ]
  }
  const said = exams.flatMap((exam) => sentencesOf(exam).map((text) => ({ ...exam, text })))
  for (const [text, own] of groupBy(said, ({ text }) => text)) {
    const named = own.slice(0, 5).map(({ subject }) => subject)
    const more = own.length > named.length ? ` and ${own.length - named.length} more` : ''
    context.note(`${named.join(', ')}${more}: ${text}`)
  }
  return exams.map(({ subject, path, mask: { value } }) => {
    const { labels, grid, lesionCount, predictedDice } = value
    const voxels = labels.reduce((sum, { voxelCount }) => sum + voxelCount, 0)
    const tumourMl = (voxels * voxelVolumeMm3(grid)) / 1000
    return { subject, tumourMl, lesionCount, predictedDice, path }
  })
}
