import { type ReactNode, useState } from 'react'
import { defaultCohortName } from '../../../../main/contract/cohort'
import { useCall } from '../../../api/hooks'
import { invoke } from '../../../api/invoke'
import { useTasks } from '../../../api/tasks'
import { useCohort } from '../../../app/cohort-choice'
import { Button } from '../../../components/button'
import { OptionalSelect, optionsOf, SettledText } from '../../../components/choices'
import { Dialog } from '../../../components/dialog'
import { fileNameOf } from '../../../components/file-dialogs'
import { ErrorNotice } from '../../../components/notice'
import { titleOf } from '../../../components/schema-form/schema'
import { TaskProgress } from '../../../components/task-progress'

export interface ImportProps {
  readonly path: string
  readonly onClose: () => void
}

/** The name of the cohort to import into, with its control. A subset stands for the cohort that holds it. */
export function useDestination(): [string | undefined, ReactNode] {
  const { data = [] } = useCall('cohorts.list', {})
  const shown = useCohort()
  const [cohorts] = useState(data.filter(({ parentId }) => parentId === null))
  const [existing, setExisting] = useState(
    cohorts.find(({ id }) => id === (shown?.parentId ?? shown?.id))?.name,
  )
  const [fresh, setFresh] = useState(cohorts.length === 0 ? defaultCohortName : undefined)
  return [
    existing ?? fresh,
    <>
      {cohorts.length > 0 && (
        <OptionalSelect
          label="Into the cohort"
          none="A new cohort"
          options={optionsOf(cohorts.map(({ name }) => name))}
          value={existing}
          onChange={setExisting}
        />
      )}
      {!existing && (
        <SettledText label="Name of the new cohort" value={fresh} onChange={setFresh} />
      )}
    </>,
  ]
}

export function changesText(changes: Readonly<Record<string, number>>): string {
  const parts = Object.entries(changes).flatMap(([what, count]) =>
    count > 0 ? `${titleOf(what).toLowerCase()} ${count.toLocaleString('en-GB')}` : [],
  )
  return parts.length > 0
    ? `Imported: ${parts.join(', ')}.`
    : 'This was imported before. Nothing changed.'
}

interface ImportDialogProps extends ImportProps {
  /** Why it cannot be imported yet, if it cannot. */
  readonly hindrance: string | null
  readonly work: {
    readonly mutate: () => void
    readonly isPending: boolean
    readonly error: Error | null
  }
  readonly children: ReactNode
}

export function ImportDialog({
  path,
  onClose,
  hindrance,
  work,
  children,
}: ImportDialogProps): ReactNode {
  const task = useTasks().findLast(
    ({ state, title }) => state === 'running' && /^(Importing|Scanning)/.test(title),
  )
  const cancel = (): void => {
    if (task) void invoke('tasks.cancel', { id: task.id })
    onClose()
  }
  const actions = (
    <div className="stack grow">
      <ErrorNotice error={work.error} />
      <div className="row">
        <div className="grow muted" role="status">
          {task ? <TaskProgress task={task} inline /> : hindrance}
        </div>
        <Button onPress={cancel}>Cancel</Button>
        <Button
          variant="primary"
          isDisabled={hindrance !== null && !work.isPending}
          isPending={work.isPending}
          onPress={() => work.mutate()}
        >
          Import
        </Button>
      </div>
    </div>
  )
  return (
    <Dialog title={`Import ${fileNameOf(path)}`} width={1100} actions={actions} onClose={onClose}>
      <div className="stack import-body">{children}</div>
    </Dialog>
  )
}
