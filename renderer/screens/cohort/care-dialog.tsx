import { type ReactNode, useState } from 'react'
import type { CheckResult, FileCount } from '../../../main/contract/api/workspace'
import { useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { switchWorkspace } from '../../app/workspace-actions'
import { Button } from '../../components/controls/button'
import { Dialog } from '../../components/layout/dialog'
import { Checkbox } from '../../components/controls/fields'
import { counted } from '../../components/data/format'
import { Notes } from '../../components/feedback/notes'
import { ErrorNotice } from '../../components/feedback/notice'
import { showDone, showError } from '../../components/feedback/toasts'
import { InputError } from '../../../main/contract/errors'

interface Outcome {
  readonly lines: readonly string[]
  readonly damaged?: boolean
  readonly repaired?: boolean
}

const sizeOf = ({ files, bytes }: FileCount): string =>
  `${counted(files, 'file')}, ${(bytes / 1e6).toFixed(1)} MB`

function outcomeOf({ volumes, problems }: CheckResult): Outcome {
  if (problems.length === 0)
    return { lines: [`The database and ${counted(volumes, 'volume')} are undamaged.`] }
  return {
    damaged: true,
    lines: problems.map(({ subjects, message }) =>
      [subjects.join(', '), message].filter(Boolean).join(': '),
    ),
  }
}

async function backUp(): Promise<Outcome | null> {
  const path = await invoke('shell.chooseSavePath', {
    title: 'Name a new folder for the backup',
    name: 'Gyrus backup',
  })
  return path
    ? { lines: [`Backed up ${sizeOf(await invoke('workspace.backup', { path }))}, to ${path}.`] }
    : null
}

export async function restore(): Promise<null> {
  const backupPath = await invoke('shell.chooseFolder', { title: 'Choose the backup' })
  const path =
    backupPath &&
    (await invoke('shell.chooseSavePath', {
      title: 'Name a new folder for the restored workspace',
      name: 'Gyrus restored',
    }))
  if (!backupPath || !path) return null
  // This dialog closes when the workspace changes, so report the outcome in a toast.
  await switchWorkspace(async () => {
    const { lines, damaged } = outcomeOf(await invoke('workspace.restore', { backupPath, path }))
    if (damaged)
      showError(new InputError(`The backup was restored, with problems. ${lines.join(' ')}`))
    else showDone(`Restored. ${lines[0]}`)
  }).catch(showError)
  return null
}

export function CareDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [cache, setCache] = useState(false)
  const { mutate, data, error, isPending } = useWork(
    (work: () => Promise<Outcome | null>) => work(),
    { inlineError: true },
  )
  const check = async (repair: boolean): Promise<Outcome> => ({
    ...outcomeOf(await invoke('workspace.check', { repair })),
    repaired: repair,
  })
  const reclaim = async (): Promise<Outcome> => ({
    lines: [`Removed ${sizeOf(await invoke('workspace.reclaim', { cache }))}.`],
  })
  const task = (action: string, text: string, work: () => Promise<Outcome | null>): ReactNode => (
    <div className="row care-task">
      <p className="grow">{text}</p>
      <Button isDisabled={isPending} onPress={() => mutate(work)}>
        {action}
      </Button>
    </div>
  )
  return (
    <Dialog title="Workspace care" width={560} onClose={onClose}>
      {task('Back up…', 'Copy the whole workspace to a new folder.', backUp)}
      {task(
        'Restore…',
        'Make a new workspace from a backup, and open it. This one is not changed.',
        restore,
      )}
      {task('Check', 'Read the database and every stored volume, to find damage.', () =>
        check(false),
      )}
      {task('Reclaim', 'Remove files that nothing refers to.', reclaim)}
      <Checkbox isSelected={cache} onChange={setCache}>
        Also reclaim preprocessed scans and features, which a run can make again
      </Checkbox>
      <ErrorNotice error={error} />
      {data && <Notes tone={data.damaged ? 'warning' : 'success'} notes={data.lines} />}
      {data?.damaged &&
        !data.repaired &&
        task(
          'Repair',
          'Remove the damaged volumes, so that an import or a run makes them again.',
          () => check(true),
        )}
    </Dialog>
  )
}
