import type { FolderImport, FolderImportResult } from '../../contract/api/imaging'
import type { Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import { findCohort, homeOf, requireCohort } from '../../store/queries/cohorts'
import { commitExams, type NewExam } from '../../store/queries/exams'
import { readCohort } from '../../store/queries/load-cohort'
import type { Db } from '../../store/tables'
import { noteUnnamedLabels } from '../cohorts/labels'
import { nameImportedLabels } from '../cohorts/name-labels'
import { leavingNoStrays } from '../cohorts/store-images'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { requireWritable } from '../workspace/opening'
import { examName, nameExams } from './exam-names'
import { type PlannedPatient } from './plan-folder'
import { isMask } from './recognise'
import { folderNotes, forgetScan, loadPlan } from './preview-folder'
import { assignCodes, refuseSecondIdentity } from './pseudonyms'
import { type ExamToStore, imageLabel, storeExam } from './store-exam'

async function storedExams(
  db: Db,
  choice: FolderImport['cohort'],
): Promise<Map<string, readonly Exam[]>> {
  const cohort = await findCohort(db, choice)
  const home = cohort && (await readCohort(db, await requireCohort(db, homeOf(cohort))))
  return new Map(home?.patients.map(({ code, exams }) => [code, exams]))
}

/** The exams with something to store, or with a scan that is yet to be settled. What cannot be read is recorded as a failure. */
function examsToStore(
  context: Context,
  patients: readonly PlannedPatient[],
  codes: ReadonlyMap<string, string>,
): { exams: ExamToStore[]; damagedCount: number } {
  let damagedCount = 0
  const exams = patients.flatMap(({ id, exams: own }) =>
    own.flatMap(({ exam, cells }, position) => {
      const patient = codes.get(id) ?? ''
      const subject = `${patient}, ${exam.name ?? examName(position)}`
      for (const { candidates } of cells.filter(({ state }) => state === 'damaged')) {
        const damaged = candidates.find(({ image }) => image.problem) ?? candidates[0]
        context.fail(subject, `${imageLabel(damaged)}: ${damaged.image.problem}`)
        damagedCount++
      }
      const hasScan = cells.some(
        ({ sequence, candidates }) =>
          !isMask(sequence) &&
          candidates.some(({ image }) => (image.tags.Modality ?? 'MR') === 'MR'),
      )
      const taken = cells.flatMap((cell) => cell.taken)
      return hasScan || taken.length > 0 ? [{ patient, exam, subject, taken }] : []
    }),
  )
  return { exams, damagedCount }
}

function refuseDamage({ skipDamaged }: FolderImport, count: number): void {
  if (count === 0 || skipDamaged) return
  throw new InputError(
    `Nothing was imported, since some images cannot be read (${count}). Mend them, or leave them out with --skip-damaged.`,
  )
}

/** Imports what the preview of a folder shows as ready, in one transaction. */
export async function importFolder(
  context: Context,
  settings: FolderImport,
): Promise<FolderImportResult> {
  const workspace = requireWritable(context)
  const plan = await loadPlan(context, settings)
  // Whatever comes of this, the user may mend the folder next.
  forgetScan(context)
  folderNotes(plan).forEach(context.note)
  const stored = await storedExams(workspace.db, settings.cohort)
  const { codes, newKeyRows } = await assignCodes(
    context,
    plan.patients,
    settings.keyPath,
    new Set(stored.keys()),
  )
  const { exams: planned, damagedCount } = examsToStore(context, plan.patients, codes)
  refuseDamage(settings, damagedCount)
  const ready = planned.filter(({ taken }) => taken.length > 0)
  const wanted = ready.filter(
    ({ patient, taken }) => stored.has(patient) || taken.some(({ sequence }) => !isMask(sequence)),
  )
  if (wanted.length < ready.length)
    context.note(
      `Exams left out because they have a mask but no scan: ${ready.length - wanted.length}.`,
    )

  return leavingNoStrays(context, async (made) => {
    const results = await eachCase(
      context,
      'Copying images',
      wanted,
      ({ subject }) => subject,
      (exam) => storeExam(context, exam, made),
    )
    const copied = new Map(
      results.flatMap(({ case: exam, value }) => (value ? [[exam, value] as const] : [])),
    )
    refuseDamage(settings, results.length - copied.size)
    if (copied.size === 0) {
      throw new InputError(
        'The folder has no image that is ready to import. Run "gyrus scan" on it to see what it holds.',
      )
    }
    const exams = [...groupBy(planned, ({ patient }) => patient)].flatMap(([patient, visits]) => {
      // A visit that gave no image keeps its place, or a later one would pass for the patient's first.
      const own = visits
        .slice(0, visits.findLastIndex((visit) => copied.has(visit)) + 1)
        .map((visit) => ({ ...visit, scans: [], segmentations: [], ...copied.get(visit) }))
      const names = nameExams(patient, own, stored.get(patient) ?? [])
      return own.map(({ scans, segmentations }, index): NewExam => ({
        patient,
        exam: names[index],
        scans,
        segmentations,
      }))
    })
    refuseSecondIdentity(exams, stored)
    const { cohort, changes } = await workspace.transaction(async (db) => {
      const committed = await commitExams(db, settings.cohort, exams)
      if (settings.labels)
        await nameImportedLabels(db, committed.cohort, settings.labels, new Set(committed.examIds))
      context.signal.throwIfAborted()
      // Before the commit, so that no pseudonym is ever stored without its key.
      if (settings.keyPath && newKeyRows.length > 0)
        await context.run('imaging.extendKey', { path: settings.keyPath, rows: newKeyRows })
      return committed
    })
    if (changes.segmentations > 0) await noteUnnamedLabels(context, cohort)
    if (changes.replacedScans > 0)
      context.note(
        `Scans that replaced another image of the same sequence: ${changes.replacedScans}.`,
      )
    if (
      changes.exams > 0 &&
      exams.some(({ patient, exam }) => stored.get(patient)?.every(({ name }) => name !== exam))
    ) {
      context.note(
        "New exams were placed after each patient's earlier ones, unless their names give the order, since no dates are stored.",
      )
    }
    if (!settings.keyPath && newKeyRows.length > 0) {
      context.note('No key to the pseudonyms was saved. To get one, import again with --key FILE.')
    }
    return { cohort, changes }
  })
}
