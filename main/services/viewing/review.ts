import type { Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import { preprocessingSettings } from '../../contract/preprocessing'
import { sourceExam } from '../../contract/source-exam'
import { type ReviewRow, voxelVolumeMm3 } from '../../contract/viewing'
import { requireCohort } from '../../store/queries/cohorts'
import { loadCohort, loadExam, readCohort } from '../../store/queries/load-cohort'
import { listQuality } from '../../store/queries/quality'
import { examsWithDerived, listReviews, saveReview } from '../../store/queries/reviews'
import { setExclusion } from '../cohorts/subsets'
import { contentKey } from '../content-key'
import { prepareExams } from '../preprocessing/prepare-exams'
import { draftKey } from './edits'
import type { Handler } from './handler'

/** What a verdict is about. */
function inputsKeyOf({ scans, segmentations, brainMask }: Exam): string {
  return contentKey('viewing.review/1', [
    scans.map(({ sequence, key, adjustment }) => [sequence, key, adjustment]),
    [...segmentations, brainMask].map((mask) => mask?.key),
  ])
}

const unsegmented = {
  sequence: '',
  concern: Number.MAX_VALUE,
  summary: 'There is no segmentation.',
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
  const drafted = await examsWithDerived(
    db,
    exams.map(({ exam }) => draftKey(exam.id)),
  )
  const rows = exams.map(({ patient, exam }): ReviewRow => {
    const inputsKey = inputsKeyOf(exam)
    const review = reviews.get(exam.id)
    // An exclusion is the patient's, and may have been made or lifted elsewhere.
    const given = review?.verdict === 'excluded' ? undefined : review
    const changed = given !== undefined && given.inputsKey !== inputsKey
    const summary = exam.segmentations.at(0)?.summary
    const labels = summary?.labels ?? []
    const voxels = labels.reduce((sum, label) => sum + label.voxelCount, 0)
    const findings = [...(voxels > 0 ? [] : [unsegmented]), ...(scores.get(exam.id) ?? [])]
    return {
      examId: exam.id,
      subject: sourceExam(patient, exam).subject,
      sequences: exam.scans.map(({ sequence }) => sequence),
      inputsKey,
      verdict: patient.exclusion !== null ? 'excluded' : given && !changed ? given.verdict : null,
      changed,
      exclusion: patient.exclusion,
      hasDraft: drafted.has(exam.id),
      labels,
      tumourMm3: summary ? voxels * voxelVolumeMm3(summary.grid) : 0,
      findings: findings
        .map(({ sequence, concern, summary }) => ({ sequence, concern, summary }))
        .sort((a, b) => b.concern - a.concern),
    }
  })
  const worst = ({ findings }: ReviewRow): number => findings.at(0)?.concern ?? 0
  return rows.sort((a, b) => worst(b) - worst(a))
}

/** Prepares every exam with the default settings, which scores it. A study then reuses that work. */
export const checkQuality: Handler<'viewing.checkQuality'> = async (context, { cohort }) => {
  const { patients } = await loadCohort(context.workspace(), cohort)
  const exams = patients
    .filter(({ exclusion }) => exclusion === null)
    .flatMap((patient) => patient.exams.map((exam) => sourceExam(patient, exam)))
    .filter(({ scans }) => scans.length > 0)
  const sequencesOf = ({ scans }: (typeof exams)[number]): string[] =>
    scans.map(({ sequence }) => sequence).sort()
  for (const alike of groupBy(exams, (exam) => sequencesOf(exam).join()).values()) {
    const needs = { sequences: sequencesOf(alike[0]), brain: true }
    await prepareExams(context, alike, preprocessingSettings.parse({}), needs)
  }
}

export const judge: Handler<'viewing.judge'> = async (context, input) => {
  const { cohort, examId, verdict } = input
  const note = input.note || (verdict === 'excluded' ? 'Excluded at review' : '')
  const workspace = context.workspace()
  const { patient, exam } = await loadExam(workspace, examId)
  await workspace.transaction(async (db) => {
    const member = (await readCohort(db, await requireCohort(db, cohort), patient.id)).patients.at(
      0,
    )
    const earlier = (await listReviews(db)).get(examId)
    if (verdict === 'excluded') {
      await setExclusion(db, cohort, [patient.id], note)
    } else if (member?.exclusion) {
      if (earlier?.verdict !== 'excluded' || earlier.note !== member.exclusion) {
        throw new InputError(
          `${patient.code} was excluded elsewhere (${member.exclusion}). Include them again on the Cohort screen.`,
        )
      }
      await setExclusion(db, cohort, [patient.id], null)
    }
    await saveReview(db, { examId, verdict, note, inputsKey: inputsKeyOf(exam) })
  })
}
