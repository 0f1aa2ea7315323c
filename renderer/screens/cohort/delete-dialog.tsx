import type { ReactNode } from 'react'
import { useAction, useCall } from '../../api/hooks'
import { ConfirmDialog } from '../../components/dialog'
import { counted } from '../../components/format'
import { Loaded } from '../../components/loaded'
import { Notes } from '../../components/notes'

const mostNamed = 8

export function DeleteDialog({
  patientIds,
  onClose,
}: {
  patientIds: number[]
  onClose: () => void
}): ReactNode {
  const preview = useCall('workspace.previewDeletion', { patientIds })
  const { mutate } = useAction('workspace.deletePatients')
  return (
    <ConfirmDialog
      title={`Delete ${counted(patientIds.length, 'patient')}?`}
      action="Delete for good"
      destructive
      isDisabled={!preview.isSuccess || preview.isFetching}
      onConfirm={() => mutate({ patientIds })}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {({ patients, runs, models }) => (
          <>
            <p>
              The scans, masks, values and features of{' '}
              <strong>{patients.slice(0, mostNamed).join(', ')}</strong>
              {patients.length > mostNamed && ' and the others'} leave this workspace and all its
              subsets. Your source files are not touched. This cannot be undone: to leave a patient
              out of studies, exclude them instead.
            </p>
            <Notes
              tone="warning"
              notes={[
                ...runs.map(({ id, name }) => `Run ${id} (${name}) used them, and is deleted too.`),
                ...models.map(
                  ({ id, name }) =>
                    `Model ${id} (${name}) was trained on them, and is deleted too.`,
                ),
              ]}
            />
          </>
        )}
      </Loaded>
    </ConfirmDialog>
  )
}
