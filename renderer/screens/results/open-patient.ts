import type { RunDetails } from '../../../main/contract/run'
import { openViewer } from '../../app/navigation'

export function openPatient({ cohortId }: RunDetails, patient: string, exam?: string): void {
  openViewer({ subject: { patient, exam, cohort: cohortId ?? undefined } })
}
