import { type ReactNode, useState } from 'react'
import { ConfirmDialog } from '../../components/layout/dialog'
import { TextField } from '../../components/controls/fields'

interface NameDialogProps {
  readonly title: string
  readonly label: string
  readonly action: string
  readonly help?: string
  readonly initial?: string
  readonly taken?: readonly string[]
  readonly onConfirm: (name: string) => void
  readonly onClose: () => void
}

export function NameDialog({
  label,
  help,
  initial = '',
  taken = [],
  onConfirm,
  ...dialog
}: NameDialogProps): ReactNode {
  const [typed, setTyped] = useState(initial)
  const name = typed.trim()
  const isTaken = name !== '' && taken.some((other) => other.toLowerCase() === name.toLowerCase())
  return (
    <ConfirmDialog
      {...dialog}
      isDisabled={name === '' || isTaken}
      onConfirm={() => onConfirm(name)}
    >
      <TextField
        autoFocus
        label={label}
        help={help}
        maxLength={100}
        error={isTaken ? 'That name is in use.' : undefined}
        value={typed}
        onChange={setTyped}
      />
    </ConfirmDialog>
  )
}
