import { groupBy } from '../../contract/group-by'
import { mergePatients, patientsOfVisits, someMerged, visitsNote } from '../../formats/table/ids'
import type { Findings } from './findings'
import type { Candidate } from './plan-exams'

/**
 * Names the person behind each of a cohort's `codes`, some of which may be one person's visits.
 * Where no two of those `takingPart` are, a person keeps the code with which they take part.
 */
function peopleOfVisits(
  codes: readonly string[],
  takingPart: ReadonlySet<string>,
  { notes }: Findings,
): (code: string) => string {
  const stems = new Map(patientsOfVisits(codes)?.map((stem, n) => [codes[n], stem]))
  const stemOf = (code: string): string => stems.get(code) ?? code
  const visits = groupBy(takingPart, stemOf)
  if (visits.size === takingPart.size)
    return (code) => visits.get(stemOf(code))?.[0] ?? stemOf(code)
  notes.push(`${visitsNote}, and stay in one fold.`)
  return stemOf
}

/** The codes of patients who have the very same scans and mask, as where collections overlap. */
function copiesAmong(candidates: readonly Candidate[]): string[][] {
  const imaged = candidates.flatMap(({ patient: { code }, exam }) => {
    const mask = exam?.segmentations.at(0)
    return exam && mask
      ? { code, images: [mask.key, ...exam.scans.map(({ key }) => key).sort()].join() }
      : []
  })
  return [...groupBy(imaged, ({ images }) => images).values()]
    .map((own) => [...new Set(own.map(({ code }) => code))])
    .filter((codes) => codes.length > 1)
}

/** Names the person behind each code, so that nobody is tested after being trained on. */
export function peopleOf(
  codes: readonly string[],
  candidates: readonly Candidate[],
  measures: boolean,
  findings: Findings,
): (code: string) => string {
  const takingPart = new Set(candidates.map(({ patient }) => patient.code))
  const personOf = peopleOfVisits(codes, takingPart, findings)
  const copies = measures ? copiesAmong(candidates) : []
  if (copies.length === 0) return personOf
  findings.notes.push(
    `Patients with the same scans and mask are taken to be one, and stay in one fold: ${someMerged(copies)}.`,
  )
  const places = new Map(codes.map((code, n) => [code, n]))
  const placeOf = (code: string): number => places.get(code) ?? 0
  const people = mergePatients(
    codes.map(personOf),
    copies.map((own) => own.map(placeOf)),
  )
  return (code) => people[placeOf(code)]
}
