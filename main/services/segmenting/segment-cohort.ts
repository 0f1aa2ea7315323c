import { join } from 'node:path'
import type { CohortSegmenting } from '../../contract/api/segmenting'
import type { Cohort, Exam } from '../../contract/cohort'
import { entryOf, isUnnamed, namedByValue } from '../../rules/labels'
import type { SourceExam } from '../../contract/preprocessing'
import type { Segmenting } from '../../contract/segmenting'
import { maskStatus } from '../../rules/masks'
import { sourceExam } from '../../rules/source-exam'
import { loadCohort } from '../../store/queries/load-cohort'
import { addSegmentation, segmentationVersions } from '../../store/queries/segmentations'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { maskFileName } from '../masks/manifest'
import { workspaceStorage } from '../preprocessing/steps'
import { withVolumeDamageCheck } from '../studies/machine-faults'
import { requireWritable } from '../workspace/opening'
import { chooseAndKeep, type ChosenSegmenter, fullFile } from './library'
import {
  summariseSegmentedExams,
  type ExamMask,
  readingFinder,
  segmentStoredExam,
} from './segment-exam'
import { checkMaskFolder, requireAnyReadable } from './segment-manifest'

export interface ExamToSegment extends SourceExam {
  readonly id: number
  readonly maskName: string
}

/** Whether a person has accepted, edited or supplied the latest mask under this reader's name. */
function isTakenOver({ segmentations }: Exam, reader: string): boolean {
  return segmentations.some((mask) => mask.reader === reader && maskStatus(mask) !== 'automatic')
}

/**
 * The requested exams, except those where a person has accepted or edited this segmenter's mask.
 */
export function examsToSegment(
  context: Context,
  { patients }: Cohort,
  { examIds, missing }: Pick<CohortSegmenting, 'examIds' | 'missing'>,
  reader: string,
): ExamToSegment[] {
  const only = examIds && new Set(examIds)
  const asked = patients.flatMap((patient) =>
    patient.exams
      .filter(({ id, scans }) => scans.length > 0 && (only?.has(id) ?? patient.exclusion === null))
      .filter(({ segmentations }) => !missing || segmentations.length === 0)
      .map((exam) => ({ patient, exam })),
  )
  const open = asked.filter(({ exam }) => !isTakenOver(exam, reader))
  if (open.length < asked.length) {
    context.note(
      `Masks of ${reader} that were kept, since a person accepted or edited them: ${asked.length - open.length}.`,
    )
  }
  return open.map(({ patient, exam }) => ({
    ...sourceExam(patient, exam),
    id: exam.id,
    segmentation: null,
    baseline: null,
    maskName: maskFileName(patient.code, patient.exams.length > 1 ? exam.name : null),
  }))
}

/** Adds the mask as the segmenter's next version, unless it is its latest already. */
function saveVersion(
  workspace: Workspace,
  cohort: Cohort,
  examId: number,
  reader: string,
  sequenceNames: CohortSegmenting['sequenceNames'],
  { key, sequence, value }: ExamMask & { readonly key: string },
): Promise<void> {
  const { grid, predictedDice } = value
  const labels = namedByValue(value.labels, cohort.labels)
  const summary = { grid, labels, segmenter: reader, predictedDice, sequenceNames }
  return workspace.transaction(async (db) => {
    const versions = await segmentationVersions(db, examId)
    const latest = versions.findLast(
      (version) => version.kind === 'tumour' && version.reader === reader,
    )
    // A person may have accepted or edited the mask while the segmenter was running.
    if (latest && (latest.key === key || maskStatus(latest) !== 'automatic')) return
    await addSegmentation(
      db,
      examId,
      { kind: 'tumour', reader, sequence, key, summary },
      'automatic',
    )
  })
}

async function noteNewLabels(
  context: Context,
  cohort: Cohort,
  chosen: ChosenSegmenter,
): Promise<void> {
  if (cohort.labels.every(isUnnamed)) return
  const labels = namedByValue((await fullFile(context, chosen)).labels, cohort.labels)
  const added = labels.filter((label) => !entryOf(cohort.labels, label)).map(({ name }) => name)
  if (added.length === 0) return
  context.note(
    `The segmenter's labels ${added.join(', ')} were added to the cohort's. If one means the same as a label of yours, give both one name.`,
  )
}

/** Each exam's version is saved as soon as it is made, so a task that is stopped loses nothing. */
export async function segmentCohort(
  caller: Context,
  { outPath, ...request }: CohortSegmenting & { readonly outPath?: string },
): Promise<Segmenting & { readonly interrupted: number }> {
  const workspace = requireWritable(caller)
  const cohort = await loadCohort(workspace, request.cohort)
  const chosen = await chooseAndKeep(caller, request)
  const exams = examsToSegment(caller, cohort, request, chosen.id)
  const context = withVolumeDamageCheck(caller, exams)
  if (outPath !== undefined) await checkMaskFolder(context, outPath, exams, [])
  const readingOf = readingFinder(context, chosen, request.sequenceNames)
  await requireAnyReadable(exams.map((exam) => readingOf(exam)))
  const results = await eachCase(
    context,
    'Segmenting',
    exams,
    ({ subject }) => subject,
    async (exam) => {
      const reading = await readingOf(exam)
      const mask = await segmentStoredExam(context, workspaceStorage(workspace), exam, reading)
      await saveVersion(workspace, cohort, exam.id, chosen.id, request.sequenceNames, mask)
      const path = outPath === undefined ? null : join(outPath, exam.maskName)
      if (path !== null) {
        const file = { volumePath: workspace.volumePath(mask.key), labels: mask.value.labels, path }
        await context.run('tables.exportSegmentation', { ...file, cohortLabels: [] })
      }
      return { subject: exam.subject, reading, mask, path }
    },
  )
  const finished = results.flatMap(({ value }) => value ?? [])
  if (finished.length > 0) await noteNewLabels(context, cohort, chosen)
  return {
    reader: chosen.id,
    exams: summariseSegmentedExams(context, chosen, finished),
    interrupted: results.filter(({ interrupted }) => interrupted).length,
  }
}
