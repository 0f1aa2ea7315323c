import { KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWork } from '../../../api/hooks'
import { Button } from '../../../components/controls/button'
import {
  chooseFile,
  chooseSavePath,
  fileNameOf,
  tableExtensions,
} from '../../../components/files/file-dialogs'
import { Menu } from '../../../components/controls/menu'

interface KeyFieldProps {
  readonly value: string | undefined
  readonly onChange: (keyPath: string | undefined) => void
}

/** Chooses the file that keeps each id with its pseudonym. */
export function KeyField({ value, onChange }: KeyFieldProps): ReactNode {
  const { mutate: choose } = useWork(async (dialog: () => Promise<string | null | undefined>) =>
    onChange((await dialog()) ?? value),
  )
  const saveTitle = 'Save the pseudonym key, outside the workspace'
  const items = [
    {
      label: 'Use an earlier key…',
      onAction: () =>
        choose(() => chooseFile('Choose the pseudonym key', 'Tables', tableExtensions)),
    },
    {
      label: 'Save a new key…',
      onAction: () => choose(() => chooseSavePath(saveTitle, 'pseudonym key', 'csv')),
    },
    { label: 'Use no key', onAction: () => onChange(undefined), isDisabled: !value },
  ]
  return (
    <div className="field" data-setting="keyPath">
      <span className="field-label">Pseudonym key</span>
      <Menu items={items}>
        <Button icon={KeyRound}>{value ? fileNameOf(value) : 'Key…'}</Button>
      </Menu>
      <span className="field-help">
        Keeps each id with its pseudonym. Store it apart from the workspace.
      </span>
    </div>
  )
}
