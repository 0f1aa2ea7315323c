import { defaultExamName, type Exam } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { FoundExam } from '../../contract/folder'

/** The tag under which a scan keeps the hash of its DICOM study's UID. */
export const studyKeyTag = 'StudyKey'

export function examName(position: number): string {
  return position === 0 ? defaultExamName : `follow-up-${position}`
}

interface Incoming {
  readonly exam: FoundExam
  readonly scans: readonly { readonly key: string }[]
}

/**
 * Names a patient's incoming exams, which are in order of time. No date is stored, so an exam
 * that was imported before is known by its study or its voxels, and a new one goes last.
 */
export function nameExams(
  code: string,
  incoming: readonly Incoming[],
  stored: readonly Exam[],
): string[] {
  const known = incoming.map(({ exam, scans }) => {
    const isSame = ({ key, tags }: Exam['scans'][number]): boolean =>
      exam.studyKey && tags[studyKeyTag]
        ? tags[studyKeyTag] === exam.studyKey
        : scans.some((scan) => scan.key === key)
    // Files that name no exam are the patient's first, as in a manifest.
    const unnamed = exam.visit.name === '' ? defaultExamName : undefined
    return exam.name ?? stored.find((candidate) => candidate.scans.some(isSame))?.name ?? unnamed
  })
  const filled = new Set(stored.filter(({ scans }) => scans.length > 0).map(({ name }) => name))
  const used = new Set([...filled, ...known])
  const lastKnown = known.findLastIndex((name) => filled.has(name ?? ''))
  const placeOf = (name: string): number => {
    const place = stored.findIndex((exam) => exam.name === name)
    return place < 0 ? stored.length : place
  }
  // An exam with no scans holds a place, which only one that comes before a known exam can be shown to fill.
  const lastFilled = stored.findLastIndex(({ name }) => filled.has(name))
  const isFree = (name: string, index: number): boolean =>
    !used.has(name) && (index < lastKnown || placeOf(name) > lastFilled)
  let position = 0
  const names = known.map((name, index) => {
    while (name === undefined && !isFree(examName(position), index)) position++
    return name ?? examName(position++)
  })
  const isMisplaced = (name: string, index: number): boolean =>
    !filled.has(name) &&
    names.slice(index + 1).some((later) => filled.has(later) && placeOf(later) < placeOf(name))
  if (names.some(isMisplaced)) {
    throw new InputError(
      `${code} has a new exam that is earlier than one already imported, so their order would be wrong. Import into a new cohort, or delete the patient first.`,
    )
  }
  return names
}
