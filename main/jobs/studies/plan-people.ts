import { groupBy } from '../../contract/group-by'
import { patientsOfVisits, visitsNote } from '../../formats/table/ids'
import type { Findings } from './findings'

/**
 * Names the person behind each of a cohort's `codes`, some of which may be one person's visits.
 * Where no two of those `takingPart` are, a person keeps the code with which they take part.
 */
export function peopleOf(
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
