import type { UseQueryResult } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Deletion } from '../../../main/contract/api/workspace'
import type { CohortContents, CohortListing } from '../../../main/contract/cohort-listing'
import { someOf } from '../../../main/contract/messages'
import { useAction, useCall } from '../../api/hooks'
import { ConfirmDialog } from '../../components/layout/dialog'
import { counted } from '../../components/data/format'
import { Loaded } from '../../components/feedback/loaded'
import { Notes } from '../../components/feedback/notes'
import { Select } from '../../components/controls/select'

interface EraseProps {
  readonly title: string
  /** Null until the user has chosen what to delete. */
  readonly preview: UseQueryResult<Deletion> | null
  readonly onConfirm: () => void
  readonly onClose: () => void
  readonly children: ReactNode
}

/** Asks before deleting, and lists everything else that would be deleted. */
function EraseDialog({ preview, children, ...dialog }: EraseProps): ReactNode {
  const isKnown = preview?.isSuccess === true && !preview.isFetching
  return (
    <ConfirmDialog {...dialog} action="Delete permanently" destructive isDisabled={!isKnown}>
      {children}
      {preview && (
        <Loaded query={preview}>
          {({ copies = [], runs, models }) => (
            <Notes
              tone="warning"
              notes={[
                ...copies.map(
                  (name) => `The copies kept for predictions in ${name} are deleted too.`,
                ),
                ...runs.map(
                  ({ id, name }) => `Run ${id} (${name}) holds this data, and is deleted too.`,
                ),
                ...models.map(
                  ({ id, name }) =>
                    `Model ${id} (${name}) came from such a run, and is deleted too.`,
                ),
              ]}
            />
          )}
        </Loaded>
      )}
    </ConfirmDialog>
  )
}

export function DeletePatientsDialog({
  patientIds,
  onClose,
}: {
  patientIds: number[]
  onClose: () => void
}): ReactNode {
  const preview = useCall('workspace.previewDeletion', { patientIds })
  const { mutate } = useAction('workspace.deletePatients')
  return (
    <EraseDialog
      title={`Delete ${counted(patientIds.length, 'patient')}?`}
      preview={preview}
      onConfirm={() => mutate({ patientIds })}
      onClose={onClose}
    >
      {preview.data && (
        <p>
          The scans, masks, values and features of{' '}
          <strong>{someOf(preview.data.patients, 8)}</strong> leave this workspace and all its
          subsets. Your source files are not touched. This cannot be undone: to leave a patient out
          of studies, exclude them instead.
        </p>
      )}
    </EraseDialog>
  )
}

interface OfCohort {
  readonly listing: CohortListing & CohortContents
  readonly onClose: () => void
}

export function DeleteCohortDialog({ listing, onClose }: OfCohort): ReactNode {
  const removal = { cohort: listing.id, what: { kind: 'cohort' } } as const
  const preview = useCall('cohorts.previewRemoval', removal)
  const { mutate } = useAction('cohorts.remove')
  return (
    <EraseDialog
      title={`Delete the cohort ${listing.name}?`}
      preview={preview}
      onConfirm={() => mutate(removal)}
      onClose={onClose}
    >
      <p>
        Its {counted(listing.rows.length, 'patient')} and its subsets leave this workspace, with all
        their scans, masks, values and features. Your source files are not touched. This cannot be
        undone.
      </p>
    </EraseDialog>
  )
}

export function DeleteDataDialog({ listing, onClose }: OfCohort): ReactNode {
  const parts = [
    ...listing.variables.map(({ name }) => ({ kind: 'variable' as const, name })),
    ...listing.featureTables.map(({ name }) => ({ kind: 'table' as const, name })),
  ]
  const [place, setPlace] = useState<number | null>(null)
  const removal = place === null ? null : { cohort: listing.id, what: parts[place] }
  const preview = useCall('cohorts.previewRemoval', removal)
  const { mutate } = useAction('cohorts.remove')
  return (
    <EraseDialog
      title="Delete a variable or a feature table"
      preview={removal && preview}
      onConfirm={() => removal && mutate(removal)}
      onClose={onClose}
    >
      <Select
        label="What to delete"
        help="Its values and their history leave the cohort and all its subsets. This cannot be undone."
        options={parts.map(({ kind, name }, id) => ({
          id,
          label: kind === 'table' ? `Features: ${name}` : name,
        }))}
        value={place}
        onChange={setPlace}
      />
    </EraseDialog>
  )
}
