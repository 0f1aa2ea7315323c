import { type CohortName, defaultExamName, type Scan } from '../../contract/cohort'
import { groupBy } from '../../contract/group-by'
import { compareVisits, readVisit } from '../../engine/cohort/visit'
import type { Db } from '../tables'
import { batches } from './batches'
import { type CohortChoice, cohortToFill, homeOf } from './cohorts'
import { addSegmentation, type NewSegmentation } from './segmentations'

export type NewScan = Pick<Scan, 'sequence' | 'key' | 'summary'> & Partial<Pick<Scan, 'tags'>>

/** An exam whose volumes are in the workspace already. A patient's exams come earliest first. */
export interface NewExam {
  readonly patient: string
  readonly exam?: string
  readonly scans: readonly NewScan[]
  readonly segmentations: readonly NewSegmentation[]
}

/** What an import changed. All are 0 for one that was made before. */
export interface ExamChanges {
  patients: number
  exams: number
  scans: number
  /** Scans that took the place of another image of the same sequence. */
  replacedScans: number
  segmentations: number
}

export async function patientIdsOf(db: Db, cohort: CohortName): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('patients')
    .select(['code', 'id'])
    .where('cohortId', '=', homeOf(cohort))
    .execute()
  return new Map(rows.map(({ code, id }) => [code, id]))
}

/** Makes each code a member of the cohort, and gives the ids of all its home's patients. */
export async function addPatients(
  db: Db,
  cohort: CohortName,
  codes: readonly string[],
): Promise<{ ids: Map<string, number>; added: number }> {
  const known = await patientIdsOf(db, cohort)
  const fresh = [...new Set(codes)].filter((code) => !known.has(code))
  for (const batch of batches(fresh)) {
    await db
      .insertInto('patients')
      .values(batch.map((code) => ({ cohortId: homeOf(cohort), code })))
      .execute()
  }
  const ids = await patientIdsOf(db, cohort)
  const members = [...new Set([cohort.id, homeOf(cohort)])].flatMap((cohortId) =>
    codes.map((code) => ({ cohortId, patientId: ids.get(code) ?? 0 })),
  )
  for (const batch of batches(members))
    await db.insertInto('members').orIgnore().values(batch).execute()
  return { ids, added: fresh.length }
}

/** The id of a patient's exam. A new one goes before any that is `later` or has a later name, or else last. */
export async function ensureExam(
  db: Db,
  patientId: number,
  name: string,
  later: readonly string[] = [],
): Promise<{ id: number; added: boolean }> {
  const exams = await db
    .selectFrom('exams')
    .select(['id', 'name', 'position'])
    .where('patientId', '=', patientId)
    .orderBy('position')
    .execute()
  const known = exams.find((exam) => exam.name === name)
  if (known) return { id: known.id, added: false }
  const next = exams.find(
    (exam) => later.includes(exam.name) || compareVisits(readVisit(name), readVisit(exam.name)) < 0,
  )
  if (next) {
    await db
      .updateTable('exams')
      .set((row) => ({ position: row('position', '+', 1) }))
      .where('patientId', '=', patientId)
      .where('position', '>=', next.position)
      .execute()
  }
  const { insertId } = await db
    .insertInto('exams')
    .values({ patientId, name, position: next?.position ?? exams.length })
    .executeTakeFirstOrThrow()
  return { id: Number(insertId), added: true }
}

async function addScans(
  db: Db,
  examId: number,
  scans: readonly NewScan[],
  changes: ExamChanges,
): Promise<void> {
  const stored = await db
    .selectFrom('scans')
    .select(['sequence', 'volumeKey'])
    .where('examId', '=', examId)
    .execute()
  for (const { sequence, key, summary, tags = {} } of scans) {
    const before = stored.find((scan) => scan.sequence === sequence)
    if (before?.volumeKey === key) continue
    const image = {
      volumeKey: key,
      summary: JSON.stringify(summary),
      tags: JSON.stringify(tags),
      adjustment: null,
    }
    await db
      .insertInto('scans')
      .values({ examId, sequence, ...image })
      .onConflict((conflict) => conflict.columns(['examId', 'sequence']).doUpdateSet(image))
      .execute()
    changes[before ? 'replacedScans' : 'scans']++
  }
}

async function addSegmentations(
  db: Db,
  examId: number,
  segmentations: readonly NewSegmentation[],
  changes: ExamChanges,
): Promise<void> {
  const imported = await db
    .selectFrom('segmentations')
    .select(['kind', 'reader', 'volumeKey'])
    .where('examId', '=', examId)
    .where('origin', '=', 'import')
    .orderBy('id')
    .execute()
  for (const segmentation of segmentations) {
    // Compared with the last import, so that importing again does not bury an edit made since.
    const last = imported.findLast(
      ({ kind, reader }) => kind === segmentation.kind && reader === segmentation.reader,
    )
    if (last?.volumeKey === segmentation.key) continue
    await addSegmentation(db, examId, segmentation, 'import')
    changes.segmentations++
  }
}

/** Adds exams to a cohort, making it if need be. Call it in a transaction. */
export async function commitExams(
  db: Db,
  choice: CohortChoice,
  exams: readonly NewExam[],
): Promise<{ cohort: CohortName; changes: ExamChanges; examIds: number[] }> {
  const cohort = await cohortToFill(db, choice)
  const { ids, added } = await addPatients(
    db,
    cohort,
    exams.map(({ patient }) => patient),
  )
  const changes = { patients: added, exams: 0, scans: 0, replacedScans: 0, segmentations: 0 }
  const examIds: number[] = []
  const byPatient = groupBy(exams, ({ patient }) => patient)
  for (const own of exams) {
    const { patient, exam = defaultExamName, scans, segmentations } = own
    const visits = byPatient.get(patient) ?? []
    const later = visits
      .slice(visits.indexOf(own) + 1)
      .map((visit) => visit.exam ?? defaultExamName)
    const { id, added } = await ensureExam(db, ids.get(patient) ?? 0, exam, later)
    examIds.push(id)
    if (added) changes.exams++
    await addScans(db, id, scans, changes)
    await addSegmentations(db, id, segmentations, changes)
  }
  return { cohort, changes, examIds }
}
