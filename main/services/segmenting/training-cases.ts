import type { SegmenterTraining } from '../../contract/api/segmenting'
import { groupBy } from '../../rules/group-by'
import { maskStatus } from '../../rules/masks'
import { findPeople } from '../../rules/people'
import { inOrderOfPreference } from '../../rules/choose-scans'
import { frameOf, sourceExam } from '../../rules/source-exam'
import type { CohortChoice } from '../../store/queries/cohorts'
import { loadCohort } from '../../store/queries/load-cohort'
import { listReviews } from '../../store/queries/reviews'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { type LabelledMask, locateMask } from '../masks/compare'
import { readManifest } from '../masks/manifest'
import { currentVerdict } from '../viewing/review'
import { fileExam } from './file-storage'
import type { UnreadExam } from './place-exam'

/** An exam with a mask to learn from. */
export interface TrainingCase {
  /** The person, whose visits may have several ids. */
  readonly patient: string
  readonly exam: UnreadExam
  readonly mask: LabelledMask
  /** The scan that the mask lies on. */
  readonly drawnOn: string
  readonly isFromSegmenter: boolean
}

export function noteLeftOut(context: Context, reasons: readonly (string | null)[]): void {
  for (const [reason, { length }] of groupBy(reasons, (own) => own))
    if (reason !== null) context.note(`Exams left out (${reason}): ${length}.`)
}

/**
 * The main masks that a person supplied, drew, edited or accepted, and did not mark for correction.
 */
export async function casesOfCohort(
  context: Context,
  choice: CohortChoice,
): Promise<TrainingCase[]> {
  const workspace = context.workspace()
  const { patients } = await loadCohort(workspace, choice)
  const reviews = await listReviews(workspace.db)
  const judged = patients.flatMap((patient) =>
    patient.exams
      .filter(({ scans }) => scans.length > 0)
      .map((exam) => {
        const mask = exam.segmentations.at(0)
        const reasons = [
          patient.exclusion !== null && 'excluded',
          !mask && 'no mask',
          mask && maskStatus(mask) === 'automatic' && 'an automatic mask that nobody has accepted',
          currentVerdict(exam, reviews.get(exam.id)) === 'mend' && 'marked to mend',
        ]
        return {
          patient,
          exam,
          mask,
          reason: reasons.find((reason) => typeof reason === 'string') ?? null,
        }
      }),
  )
  noteLeftOut(
    context,
    judged.map(({ reason }) => reason),
  )
  return judged.flatMap(({ patient, exam, mask, reason }) => {
    const source = { ...sourceExam(patient, exam), baseline: null }
    if (reason !== null || !mask) return []
    return {
      patient: patient.person,
      exam: source,
      mask: { path: workspace.volumePath(mask.key), labels: mask.summary.labels },
      drawnOn: frameOf(source, source.segmentation).sequence,
      isFromSegmenter: maskStatus(mask) !== 'manual',
    }
  })
}

/** Each exam's first mask. */
export async function casesOfManifest(
  context: Context,
  path: string,
  placement: SegmenterTraining['maskPlacement'],
): Promise<TrainingCase[]> {
  const exams = await readManifest(context, path)
  const ids = exams.map(({ patient }) => patient)
  const { people } = findPeople({ ids, people: exams.map(({ person }) => person) })
  const listed = exams.map((exam, n) => ({
    ...exam,
    patient: people[n],
    drawn: exam.scans.length > 0 ? exam.masks.find(({ kind }) => kind === 'tumour') : undefined,
  }))
  noteLeftOut(
    context,
    listed.map(({ drawn }) => (drawn ? null : 'no mask or no scan')),
  )
  const results = await eachCase(
    context,
    'Reading masks',
    listed.flatMap(({ drawn, ...exam }) => (drawn ? { ...exam, path: drawn.path } : [])),
    ({ subject }) => subject,
    async (exam): Promise<TrainingCase> => {
      const scans = inOrderOfPreference(exam.scans)
      const scanPaths = scans.map((scan) => scan.path)
      const mask = await locateMask(context, { path: exam.path, scanPaths, placement })
      const drawnOn = scans[mask.scan].sequence
      return { patient: exam.patient, exam: fileExam(exam), mask, drawnOn, isFromSegmenter: false }
    },
  )
  return results.flatMap(({ value }) => value ?? [])
}
