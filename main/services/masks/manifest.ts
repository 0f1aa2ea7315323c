import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { PlannedRow } from '../../contract/import'
import { tableImport } from '../../contract/table-import'
import { fileSafe } from '../cohorts/exports'
import type { Context } from '../context'

export interface ManifestExam extends Pick<PlannedRow, 'patient' | 'scans' | 'masks'> {
  readonly subject: string
  readonly maskName: string
  /** The person's id. It is shared by patients that the manifest says are one person. */
  readonly person: string
}

/** `exam` is given only if the patient has several exams. */
export function maskFileName(patient: string, exam: string | null): string {
  return `${fileSafe(exam === null ? patient : `${patient}_${exam}`)}.nii.gz`
}

/** The exams of a manifest, for work that needs no workspace. No image is read. */
export async function readManifest(context: Context, path: string): Promise<ManifestExam[]> {
  const settings = tableImport.parse({ path, endpoints: [], kind: 'clinical' })
  const { plan, preview } = await context.run('tables.plan', { settings, known: [] })
  if (preview.kind !== 'manifest') {
    throw new InputError(
      `${path} names no image files. A manifest has a column of patients, and one of paths for each sequence, such as flair and t1ce.`,
    )
  }
  const byPatient = groupBy(plan.rows, ({ patient }) => patient)
  const people = new Map(plan.stated?.people)
  return plan.rows.map(({ patient, exam, scans, masks }) => {
    const hasSeveral = (byPatient.get(patient)?.length ?? 0) > 1
    const named = hasSeveral ? exam : null
    const subject = named === null ? patient : `${patient} ${named}`
    const person = people.get(patient) ?? patient
    return { patient, person, scans, masks, subject, maskName: maskFileName(patient, named) }
  })
}
