import type { Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import { preprocessingSettings } from '../../contract/preprocessing'
import { maskStatus } from '../../rules/masks'
import { sourceExam } from '../../rules/source-exam'
import { acceptanceWarnings, type ReviewRow, voxelVolumeMm3 } from '../../contract/viewing'
import { requireCohort } from '../../store/queries/cohorts'
import { derivedResults } from '../../store/queries/derived'
import { loadCohort, loadExam, readCohort } from '../../store/queries/load-cohort'
import { listQuality } from '../../store/queries/quality'
import { deleteReview, listReviews, type Review, saveReview } from '../../store/queries/reviews'
import { setAccepted } from '../../store/queries/segmentations'
import type { Workspace } from '../../store/workspace'
import { setExclusion } from '../cohorts/subsets'
import { contentKey } from '../content-key'
import { eachCase } from '../each-case'
import { prepareExams } from '../preprocessing/prepare-exams'
import { draftKey, findDraft } from './edits'
import type { Handler } from './handler'
import { checkPieces, maskFindings, strayPiecesKey } from './mask-findings'

/**
 * A key for the scans and masks that a verdict applies to. Automatic masks other than the main mask
 * are ignored.
 */
function inputsKeyOf({ scans, segmentations, brainMask }: Exam): string {
  const masks = segmentations.filter((mask, n) => n === 0 || maskStatus(mask) !== 'automatic')
  return contentKey('viewing.review/1', [
    scans.map(({ sequence, key, adjustment }) => [sequence, key, adjustment]),
    [...masks, brainMask].map((mask) => mask?.key),
  ])
}

/**
 * An exam's verdict, or null if its scans or masks have changed since. Exclusions are stored with
 * the patient.
 */
export function currentVerdict(exam: Exam, review: Review | undefined): 'accepted' | 'mend' | null {
  if (!review || review.verdict === 'excluded') return null
  return review.inputsKey === inputsKeyOf(exam) ? review.verdict : null
}

function tumourMm3Of({ segmentations }: Exam): number {
  const summary = segmentations.at(0)?.summary
  if (!summary) return 0
  const voxels = summary.labels.reduce((sum, { voxelCount }) => sum + voxelCount, 0)
  return voxels * voxelVolumeMm3(summary.grid)
}

export const reviewRows: Handler<'viewing.review'> = async (context, { cohort }) => {
  const workspace = context.workspace()
  const { db } = workspace
  const { id: cohortId, patients } = await loadCohort(workspace, cohort)
  const exams = patients.flatMap((patient) =>
    patient.exams.filter(({ scans }) => scans.length > 0).map((exam) => ({ patient, exam })),
  )
  const scores = groupBy(await listQuality(db, { cohortId }), ({ examId }) => examId)
  const reviews = await listReviews(db)
  const drafted = await derivedResults(
    db,
    exams.map(({ exam }) => draftKey(exam.id)),
  )
  const mainMasks = exams.flatMap(({ exam }) => exam.segmentations.slice(0, 1))
  const strays = await derivedResults<number>(db, mainMasks.map(strayPiecesKey))
  const rows = exams.map(({ patient, exam }): ReviewRow => {
    const review = reviews.get(exam.id)
    const verdict = currentVerdict(exam, review)
    const mask = exam.segmentations.at(0)
    const tumourMm3 = tumourMm3Of(exam)
    const findings = [
      ...maskFindings(mask, tumourMm3, mask && strays.get(strayPiecesKey(mask))),
      ...(scores.get(exam.id) ?? []),
    ]
    return {
      examId: exam.id,
      patientId: patient.id,
      subject: sourceExam(patient, exam).subject,
      sequences: exam.scans.map(({ sequence }) => sequence),
      inputsKey: inputsKeyOf(exam),
      verdict: patient.exclusion === null ? verdict : 'excluded',
      changed: verdict === null && review !== undefined && review.verdict !== 'excluded',
      exclusion: patient.exclusion,
      hasDraft: drafted.has(draftKey(exam.id)),
      labels: mask?.summary.labels.filter(({ voxelCount }) => voxelCount > 0) ?? [],
      tumourMm3,
      maskStatus: mask ? maskStatus(mask) : null,
      predictedDice: mask?.summary.predictedDice ?? null,
      findings: findings
        .map(({ sequence, concern, summary }) => ({ sequence, concern, summary }))
        .sort((a, b) => b.concern - a.concern),
    }
  })
  const worst = ({ findings }: ReviewRow): number => findings.at(0)?.concern ?? 0
  return rows.sort((a, b) => worst(b) - worst(a))
}

/**
 * Preprocesses every exam with the default settings, which computes its quality scores. A study
 * then reuses that work.
 */
export const checkQuality: Handler<'viewing.checkQuality'> = async (context, { cohort }) => {
  const { patients } = await loadCohort(context.workspace(), cohort)
  const included = patients.filter(({ exclusion }) => exclusion === null)
  const masks = included.flatMap(({ code, exams }) =>
    exams.flatMap(({ id, segmentations }) =>
      segmentations.slice(0, 1).map((mask) => ({ code, id, mask })),
    ),
  )
  await eachCase(
    context,
    'Checking masks',
    masks,
    ({ code }) => code,
    ({ id, mask }) => checkPieces(context, id, mask),
  )
  const exams = included
    .flatMap((patient) => patient.exams.map((exam) => sourceExam(patient, exam)))
    .filter(({ scans }) => scans.length > 0)
  const sequencesOf = ({ scans }: (typeof exams)[number]): string[] =>
    scans.map(({ sequence }) => sequence).sort()
  for (const alike of groupBy(exams, (exam) => sequencesOf(exam).join()).values()) {
    const needs = { sequences: sequencesOf(alike[0]), brain: true }
    await prepareExams(context, alike, preprocessingSettings.parse({}), needs)
  }
}

/** A warning to show before an exam is accepted: it has unsaved edits, or no mask. */
async function acceptanceWarning(workspace: Workspace, exam: Exam): Promise<string | null> {
  if (await findDraft(workspace, exam.id)) return acceptanceWarnings.draft
  return tumourMm3Of(exam) > 0 ? null : acceptanceWarnings.noMask
}

export const saveVerdict: Handler<'viewing.judge'> = async (context, input) => {
  const { examId, verdict, note, confirmed } = input
  const workspace = context.workspace()
  const { cohort: home, patient, exam } = await loadExam(workspace, examId)
  const cohort = input.cohort ?? home.id
  const doubt =
    verdict === 'accepted' && !confirmed ? await acceptanceWarning(workspace, exam) : null
  await workspace.transaction(async (db) => {
    if (verdict === 'excluded')
      return setExclusion(db, cohort, [patient.id], note || 'Excluded at review')
    const { patients } = await readCohort(db, await requireCohort(db, cohort), patient.id)
    const exclusion = patients.at(0)?.exclusion
    if (exclusion && verdict !== null)
      throw new InputError(`${patient.code} is excluded (${exclusion}). Include them again first.`)
    if (doubt) {
      const remedy = { action: 'Accept it all the same', setting: 'confirmed', value: 'true' }
      throw new InputError(`${patient.code}: ${doubt}`, remedy)
    }
    const mask = exam.segmentations.at(0)
    if (mask) await setAccepted(db, mask.id, verdict === 'accepted')
    if (verdict === null) await deleteReview(db, examId)
    else await saveReview(db, { examId, verdict, note, inputsKey: inputsKeyOf(exam) })
  })
}
