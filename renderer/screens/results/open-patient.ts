import { InputError } from '../../../main/contract/errors'
import type { RunDetails } from '../../../main/contract/run'
import { invoke } from '../../api/invoke'
import { openViewer } from '../../app/navigation'
import { showError } from '../../components/toasts'

/** A sample is named by its patient, then its exam where there are several, and then its label. */
export const isNamedAfter = (sample: string, name: string): boolean =>
  `${sample} `.startsWith(`${name} `)

/** Opens the patient in the viewer, at the exam that `sample` names, if it names one. */
export function openPatient({ patients }: RunDetails, code: string, sample = code): void {
  const patientId = patients.find((patient) => patient.code === code)?.id
  if (patientId === undefined) return
  invoke('cohorts.patient', { patientId })
    .then(({ exams }) => {
      const exam =
        exams.findLast(({ name }) => isNamedAfter(sample, `${code} ${name}`)) ??
        exams.find(({ scans }) => scans.length > 0)
      if (!exam) throw new InputError(`${code} has no scans to show.`)
      openViewer({ subject: { examId: exam.id } })
    })
    .catch(showError)
}
