import { type ReactNode, useState } from 'react'
import type { Clinical, Exam, Patient, Variable } from '../../../main/contract/cohort'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { someOf } from '../../../main/contract/messages'
import { invoke } from '../../api/invoke'
import { OptionalSelect } from '../../components/controls/choices'
import { FormDialog } from '../../components/layout/dialog'
import { TextField } from '../../components/controls/fields'
import { Select } from '../../components/controls/select'
import { numberAdvice, typedNumber } from '../../components/controls/typed-number'
import { valuesOf } from './values-of'

export interface Editable {
  readonly name: string
  readonly type: Variable['type'] | 'survival'
}

interface EditDialogProps {
  readonly listing: CohortListing
  readonly patient: Patient
  readonly edited: Editable
  /** The exam whose value was shown, where the patient has several. */
  readonly exam: Exam | undefined
  readonly onClose: () => void
}

const statuses = [
  { id: 'event', label: 'The event happened' },
  { id: 'censored', label: 'Censored: no event by then' },
]

export function EditDialog({
  listing,
  patient,
  edited: { name, type },
  exam: shown,
  onClose,
}: EditDialogProps): ReactNode {
  const entryOf = ({ variables, survival }: Clinical): { text: string; status: string | null } => {
    const record = survival.get(name)
    return {
      text: String((type === 'survival' ? record?.days : variables.get(name)) ?? ''),
      status: record ? (record.event ? 'event' : 'censored') : null,
    }
  }
  const [examId, setExamId] = useState(shown?.id)
  // What has been typed stays when another exam is chosen.
  const [entry, setEntry] = useState<ReturnType<typeof entryOf>>()
  const { text, status } =
    entry ?? entryOf(patient.exams.find(({ id }) => id === examId) ?? patient)
  const [reason, setReason] = useState('')
  const isEmpty = text.trim() === ''
  const number = typedNumber(text)
  const isNumeric = type === 'number' || type === 'survival'
  const notNumber =
    isNumeric && !isEmpty && (Number.isNaN(number) || (type === 'survival' && number < 0))
  const save = (): Promise<void> => {
    const edit = { patientId: patient.id, examId, everyExam: true, reason }
    return type === 'survival'
      ? invoke('cohorts.setSurvival', {
          ...edit,
          endpoint: name,
          value: isEmpty ? null : { days: number, event: status === 'event' },
        })
      : invoke('cohorts.setValue', {
          ...edit,
          variable: name,
          value: isEmpty ? null : isNumeric ? number : text,
        })
  }
  const known = type === 'category' ? valuesOf(listing, name).map(([value]) => value) : []
  return (
    <FormDialog
      title={`Edit ${name} of ${patient.code}`}
      action="Save"
      isDisabled={notNumber || (type === 'survival' && !isEmpty && !status)}
      work={save}
      onClose={onClose}
    >
      {patient.exams.length > 1 && (
        <OptionalSelect
          label="For"
          none="Every exam"
          options={patient.exams.map((exam) => ({ id: exam.id, label: exam.name }))}
          value={examId}
          onChange={setExamId}
        />
      )}
      <TextField
        autoFocus
        label={type === 'survival' ? 'Days' : 'Value'}
        help={`Empty is missing. ${known.length > 0 ? `In use: ${someOf(known, 8)}.` : ''}`}
        error={notNumber ? (number < 0 ? 'Give 0 days or more.' : numberAdvice(text)) : undefined}
        value={text}
        onChange={(typed) => setEntry({ text: typed, status })}
        onFocus={({ target }) => target.select()}
      />
      {type === 'survival' && (
        <Select
          label="Status"
          options={statuses}
          value={status}
          onChange={(id) => setEntry({ text, status: id })}
        />
      )}
      <TextField
        label="Reason"
        help="Kept in the patient's history, with the old value."
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  )
}
