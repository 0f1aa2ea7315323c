import type { Cohort } from '../../contract/cohort'
import { groupBy } from '../../contract/group-by'
import type { PlannedRow } from '../../contract/table-import'
import { isSameVisit } from '../../contract/visit'

/** `Visit 1` is the cohort's `visit1`, unless the table or the cohort gives the patient two such names. */
export function withCohortVisitNames(
  rows: readonly PlannedRow[],
  { patients }: Cohort,
): PlannedRow[] {
  const examsOf = new Map(patients.map(({ code, exams }) => [code, exams]))
  const listed = groupBy(rows, ({ patient }) => patient)
  return rows.map((row) => {
    const isAlike = (name: string | null): boolean =>
      name !== null && row.exam !== null && isSameVisit(name, row.exam)
    const known = examsOf.get(row.patient)?.filter(({ name }) => isAlike(name))
    const rivals = listed.get(row.patient)?.filter(({ exam }) => isAlike(exam))
    return known?.length === 1 && rivals?.length === 1 ? { ...row, exam: known[0].name } : row
  })
}
