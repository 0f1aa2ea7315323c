import { type ReactNode, useState } from 'react'
import type { Variable } from '../../../main/contract/cohort'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { invoke } from '../../api/invoke'
import { goTo } from '../../app/navigation'
import { FormDialog } from '../../components/layout/dialog'
import { TextField } from '../../components/controls/fields'
import { counted } from '../../components/data/format'
import { Select } from '../../components/controls/select'

interface AskProps {
  readonly title: string
  readonly action: string
  readonly label: string
  readonly help?: string
  readonly start?: string
  readonly work: (text: string) => Promise<unknown>
  readonly onClose: () => void
  readonly children?: ReactNode
}

/** Asks for one line of text, and acts on it. */
function Ask({ label, help, start = '', work, children, ...dialog }: AskProps): ReactNode {
  const [text, setText] = useState(start)
  return (
    <FormDialog {...dialog} isDisabled={!text.trim()} work={() => work(text)}>
      <TextField autoFocus label={label} help={help} value={text} onChange={setText} />
      {children}
    </FormDialog>
  )
}

interface OfPatients {
  readonly cohort: number
  readonly patientIds: number[]
  readonly onClose: () => void
}

interface OfCohort {
  readonly listing: CohortListing
  readonly onClose: () => void
}

export function ExcludeDialog({ onClose, ...chosen }: OfPatients): ReactNode {
  return (
    <Ask
      title={`Exclude ${counted(chosen.patientIds.length, 'patient')}`}
      action="Exclude"
      label="Reason"
      help="Studies leave them out, and reports count them under this reason. Nothing is deleted."
      work={(reason) => invoke('cohorts.exclude', { ...chosen, reason })}
      onClose={onClose}
    />
  )
}

export function SubsetDialog({ onClose, ...chosen }: OfPatients): ReactNode {
  return (
    <Ask
      title={`Save ${counted(chosen.patientIds.length, 'patient')} as a subset`}
      action="Save"
      label="Name"
      help="A subset is studied like a cohort, and shares its patients' scans, masks and values."
      work={async (name) =>
        goTo('cohort', { cohortId: (await invoke('cohorts.createSubset', { ...chosen, name })).id })
      }
      onClose={onClose}
    />
  )
}

export function RenameDialog({ listing, onClose }: OfCohort): ReactNode {
  return (
    <Ask
      title="Rename the cohort"
      action="Rename"
      label="Name"
      start={listing.name}
      work={(name) => invoke('cohorts.rename', { cohort: listing.id, name })}
      onClose={onClose}
    />
  )
}

export function VariableDialog({ listing, onClose }: OfCohort): ReactNode {
  const [type, setType] = useState<Variable['type']>('category')
  const options = [
    { id: 'category', label: 'A category, such as grade' },
    { id: 'number', label: 'A number, such as age' },
    { id: 'text', label: 'Free text' },
  ] as const
  return (
    <Ask
      title="Add a variable"
      action="Add"
      label="Name"
      help="Then select a patient to give it a value."
      work={(name) => invoke('cohorts.addVariable', { cohort: listing.id, name, type })}
      onClose={onClose}
    >
      <Select label="It holds" options={options} value={type} onChange={setType} />
    </Ask>
  )
}
