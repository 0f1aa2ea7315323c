import { type ReactNode, useEffect, useState } from 'react'
import { defaultCohortName } from '../../../../main/contract/cohort'
import { InputError } from '../../../../main/contract/errors'
import type { ImportEffects, ImportResult } from '../../../../main/contract/import'
import { causeOf } from '../../../../main/contract/messages'
import { listChanges } from '../../../../main/rules/import-changes'
import { useCall, useWork } from '../../../api/hooks'
import { invoke } from '../../../api/invoke'
import { useTasks } from '../../../api/tasks'
import { useCohort } from '../../../app/cohort-choice'
import { useNavigation } from '../../../app/navigation'
import { markSaved, markUnsaved } from '../../../app/unsaved'
import { Button } from '../../../components/controls/button'
import { OptionalSelect, optionsOf, CommitOnBlurField } from '../../../components/controls/choices'
import { Dialog } from '../../../components/layout/dialog'
import { Checkbox } from '../../../components/controls/fields'
import { fileNameOf } from '../../../components/files/file-dialogs'
import { Notes } from '../../../components/feedback/notes'
import { ErrorNotice } from '../../../components/feedback/notice'
import { showOutcome } from '../../../components/feedback/show-outcome'
import { TaskProgress } from '../../../components/feedback/task-progress'

export interface ImportProps {
  readonly path: string
  readonly onClose: () => void
}

/**
 * The name of the cohort to import into, with its control. For a subset, the parent cohort is used.
 */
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
          setting="cohort"
          none="A new cohort"
          options={optionsOf(cohorts.map(({ name }) => name))}
          value={existing}
          onChange={setExisting}
        />
      )}
      {!existing && (
        <CommitOnBlurField
          setting="cohort"
          label="Name of the new cohort"
          value={fresh}
          onChange={setFresh}
        />
      )}
    </>,
  ]
}

function showResult({ changes, failures }: ImportResult): void {
  const listed = listChanges(changes)
  const unchanged = `${failures.length === 0 ? 'This was imported before. ' : ''}Nothing changed.`
  const done = listed ? `Imported: ${listed}.` : unchanged
  showOutcome(done, 'These could not be read, and were left out:', failures)
}

interface ImportDialogProps extends ImportProps {
  /** Why the import cannot start yet, or null. */
  readonly disabledReason: string | null
  /** What the import would do, once that is known. */
  readonly effects: ImportEffects | undefined
  /** Whether the user has given answers that closing would lose. */
  readonly hasAnswers: boolean
  readonly onImport: (yes: boolean) => Promise<ImportResult>
  readonly children: ReactNode
}

export function ImportDialog(props: ImportDialogProps): ReactNode {
  const { path, onClose, effects, hasAnswers, onImport, children } = props
  const task = useTasks().findLast(
    ({ state, title }) => state === 'running' && /^(Importing|Scanning)/.test(title),
  )
  const [confirmed, setConfirmed] = useState<string | null>(null)
  const work = useWork(
    async (yes: boolean) => {
      const result = await onImport(yes)
      useNavigation.setState({ cohortId: result.cohort.id })
      showResult(result)
      onClose()
    },
    { inlineError: true, oneAtATime: true },
  )
  const refusal = work.error instanceof InputError ? work.error.note : undefined
  const isAsking = refusal?.remedies.some(({ setting }) => setting === 'yes')
  const previewed = effects?.questions ?? []
  // If a file changed after the preview, the import may raise a new question.
  const questions = previewed.length === 0 && isAsking ? (refusal?.details ?? []) : previewed
  // A confirmation applies only to the questions that were shown when it was given.
  const asked = questions.map(causeOf).join()
  const yes = questions.length > 0 && confirmed === asked
  const disabledReason =
    props.disabledReason ??
    (questions.length > 0 && !yes ? 'Import into a new cohort, or tick the box above.' : null)
  const cancel = (): void => {
    if (task) void invoke('tasks.cancel', { id: task.id })
    onClose()
  }
  const actions = (
    <div className="stack grow">
      {!isAsking && <ErrorNotice error={work.error} />}
      <Notes tone="warning" notes={questions} />
      {questions.length > 0 && (
        <Checkbox isSelected={yes} onChange={(isTicked) => setConfirmed(isTicked ? asked : null)}>
          I have checked who these patients are, and want to go on
        </Checkbox>
      )}
      <div className="row">
        <div className="grow muted" role="status">
          {task ? (
            <TaskProgress task={task} inline />
          ) : (
            <>
              {effects && <p>To be stored: {listChanges(effects.changes) || 'nothing new'}.</p>}
              {disabledReason}
            </>
          )}
        </div>
        <Button onPress={cancel}>Cancel</Button>
        <Button
          variant="primary"
          isDisabled={disabledReason !== null && !work.isPending}
          isPending={work.isPending}
          onPress={() => work.mutate(yes)}
        >
          Import
        </Button>
      </div>
    </div>
  )
  const unsaved = hasAnswers && !work.isPending ? 'Your answers for this import' : undefined
  useEffect(() => {
    if (unsaved) markUnsaved('import', { what: unsaved })
    return () => markSaved('import')
  }, [unsaved])
  return (
    <Dialog
      title={`Import ${fileNameOf(path)}`}
      width={1100}
      actions={actions}
      unsaved={unsaved}
      onClose={onClose}
    >
      <div className="stack import-body">{children}</div>
    </Dialog>
  )
}
