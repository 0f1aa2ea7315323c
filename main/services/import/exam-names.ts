import { defaultExamName, type Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { PlannedRow } from '../../contract/import'
import { isSameVisit, orderVisits, readVisit } from '../../rules/visit'
import { type ReadImages, studyKeyTag } from './read-images'

/** A planned row with the contents of its images, if they have been read. */
export interface ReadRow extends PlannedRow {
  readonly images?: ReadImages
}

export const hasImages = ({ scans, masks }: PlannedRow): boolean => scans.length + masks.length > 0

export function examName(position: number): string {
  return position === 0 ? defaultExamName : `follow-up-${position}`
}

/**
 * Finds the stored exam that matches a folder's exam: by DICOM study, or by voxels if the exam has
 * no name.
 */
function findStoredExam(
  { found, exam, images }: ReadRow,
  stored: readonly Exam[],
): Exam | undefined {
  const isSame = ({ key, tags }: Exam['scans'][number]): boolean =>
    found?.studyKey && tags[studyKeyTag]
      ? tags[studyKeyTag] === found.studyKey
      : exam === null && Boolean(images?.scans.some((scan) => scan.key === key))
  return stored.find(({ scans }) => scans.some(isSame))
}

/**
 * Whether a row may match one of the patient's stored exams. If so, its images must be read to
 * preview the import.
 */
export function mayOverlap(row: PlannedRow, stored: readonly Exam[]): boolean {
  const studies = stored.flatMap(({ scans }) => scans.map(({ tags }) => tags[studyKeyTag]))
  if (row.found?.studyKey) return studies.some((key) => !key || key === row.found?.studyKey)
  if (row.found && row.exam === null) return stored.length > 0
  return stored.some(({ name }) => isSameVisit(name, row.exam ?? defaultExamName))
}

/**
 * Names a patient's exams from a folder, given in order of time. No date is stored, so an exam that
 * was imported before is recognised by its study or its voxels, and a new exam goes last.
 */
function nameFoundExams(rows: readonly ReadRow[], stored: readonly Exam[]): string[] {
  const filled = new Set(stored.filter(({ scans }) => scans.length > 0).map(({ name }) => name))
  // A folder's name, such as `follow-up`, cannot name a DICOM study if another study has the same
  // name.
  const isShared = (row: ReadRow): boolean =>
    row.found?.studyKey !== undefined &&
    [...rows.filter((other) => other !== row).map(({ exam }) => exam), ...filled].some(
      (name) => name !== null && isSameVisit(name, row.exam ?? ''),
    )
  const known = rows.map((row) => {
    // Files that name no exam belong to the patient's first exam, as in a manifest.
    const unnamed = row.found?.visit.name === '' ? defaultExamName : undefined
    return findStoredExam(row, stored)?.name ?? (isShared(row) ? null : row.exam) ?? unnamed
  })
  const lastKnown = known.findLastIndex((name) => filled.has(name ?? ''))
  const lastFilled = stored.findLastIndex(({ name }) => filled.has(name))
  const placeOf = (name: string): number => {
    const place = stored.findIndex((exam) => exam.name === name)
    return place >= 0 ? place : name === defaultExamName ? 0 : stored.length
  }
  // A free name can be used for a new exam only if this keeps the order: a stored exam follows the
  // new exam in the folder, or the name comes after all stored scans.
  const isFree = (name: string, index: number): boolean =>
    !filled.has(name) && !known.includes(name) && (index < lastKnown || placeOf(name) > lastFilled)
  let position = 0
  const names = known.map((name, index) => {
    if (index > 0) position = Math.max(position, 1)
    while (name === undefined && !isFree(examName(position), index)) position++
    return name ?? examName(position++)
  })
  const isMisplaced = (name: string, index: number): boolean =>
    known[index] === undefined &&
    names.slice(index + 1).some((later) => filled.has(later) && placeOf(later) < placeOf(name))
  if (names.some(isMisplaced)) {
    throw new InputError(
      `${rows[0].patient} has a new exam that is earlier than one already imported, so their order would be wrong. Import into a new cohort, or delete the patient first.`,
    )
  }
  return names
}

/** Gives a patient's rows the names that their exams have, or will have, in the cohort. */
export function nameExams(rows: readonly ReadRow[], stored: readonly Exam[]): ReadRow[] {
  const names = rows[0].found ? nameFoundExams(rows, stored) : rows.map(({ exam }) => exam)
  return rows.map((row, place) => {
    const given = names[place] ?? (hasImages(row) ? defaultExamName : null)
    if (given === null || stored.length === 0) return { ...row, exam: names[place] }
    // Match `Visit 1` to the cohort's `visit1`, unless the source or the cohort has two similar
    // names for this patient.
    const alike = stored.filter(({ name }) => isSameVisit(name, given))
    const similarInSource = names.filter((name) => name !== null && isSameVisit(name, given))
    const isRespelled = alike.length === 1 && similarInSource.length < 2 && alike[0].name !== given
    return { ...row, exam: isRespelled ? alike[0].name : names[place] }
  })
}

/** The exam that a row belongs to, or null for a row about the whole patient. */
export function examOf(row: PlannedRow): string | null {
  return row.exam ?? (hasImages(row) ? defaultExamName : null)
}

/**
 * All of a patient's exams after an import, earliest first. If the names do not show the order, a
 * new exam keeps its position in the source, or else goes last.
 */
export function orderExams(
  rows: readonly PlannedRow[],
  stored: readonly Exam[],
): { ordered: string[]; open: readonly [string, string] | null } {
  const names = stored.map(({ name }) => name)
  const listed = rows.flatMap((row) => examOf(row) ?? [])
  listed.forEach((name, place) => {
    if (names.includes(name)) return
    const next = names.findIndex((other) => listed.includes(other, place + 1))
    names.splice(next < 0 ? names.length : next, 0, name)
  })
  return names.length > 1 ? orderVisits(names, readVisit) : { ordered: names, open: null }
}
