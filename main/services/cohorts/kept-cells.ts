import { type Cohort, defaultExamName } from '../../contract/cohort'
import type { ImportPlan, PlannedRow } from '../../contract/table-import'

const mostNamed = 10

function maskName({ kind, reader }: Omit<PlannedRow['masks'][number], 'path'>): string {
  return kind === 'brain' ? 'brain_mask' : reader === '' ? 'mask' : `mask_${reader}`
}

function imagesIn({ scans, masks }: PlannedRow): string[] {
  return [...scans.map(({ sequence }) => sequence), ...masks.map(maskName)]
}

/** Names the cells that a table left empty and the cohort still fills, since a study will use them. */
export function keptCellsNote(cohort: Cohort, plan: ImportPlan): string | null {
  const patients = new Map(cohort.patients.map((patient) => [patient.code, patient]))
  const imageColumns = new Set(plan.rows.flatMap(imagesIn))
  const kept = plan.rows.flatMap((row) => {
    const patient = patients.get(row.patient)
    const exam = patient?.exams.find(({ name }) => name === (row.exam ?? defaultExamName))
    const held = row.exam === null ? patient : exam
    const masks = exam ? [...exam.segmentations, exam.brainMask ?? []].flat() : []
    const images = [
      ...(exam?.scans ?? []).map(({ sequence }) => sequence),
      ...masks.filter(({ origin }) => origin === 'import').map(maskName),
    ]
    const blanks = plan.variables.filter((_, n) => row.values[n] === null).map(({ name }) => name)
    return [
      ...images.filter((name) => imageColumns.has(name) && !imagesIn(row).includes(name)),
      ...[...blanks, ...plan.emptyNames].filter((name) => held?.variables.has(name)),
      ...plan.endpoints.filter((name, n) => !row.survival[n] && held?.survival.has(name)),
    ].map((name) => `${name} of ${row.patient}${row.exam === null ? '' : ` ${row.exam}`}`)
  })
  if (kept.length === 0) return null
  const more = kept.length > mostNamed ? ` and ${kept.length - mostNamed} more` : ''
  return `Empty in the table, but kept from before, and used by studies: ${kept.slice(0, mostNamed).join(', ')}${more}. To go without them, import into a new --cohort, or exclude those patients.`
}
