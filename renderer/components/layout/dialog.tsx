import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { useWork } from '../../api/hooks'
import { askToDiscard } from '../../app/unsaved'
import { Button, IconButton } from '../controls/button'
import { ErrorNotice } from '../feedback/notice'

interface DialogProps {
  readonly title: string
  readonly onClose: () => void
  /** Work that closing would lose, such as "Your answers". Esc and Close then ask first. */
  readonly unsaved?: string
  readonly width?: number
  readonly actions?: ReactNode
  readonly children: ReactNode
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  unsaved,
  width = 460,
  actions,
  children,
}: DialogProps): ReactNode {
  const close = (): void => {
    if (unsaved) void askToDiscard(unsaved).then((agreed) => agreed && onClose())
    else onClose()
  }
  return (
    <Aria.ModalOverlay className="backdrop" isOpen onOpenChange={close}>
      <Aria.Modal className="modal" style={{ width }}>
        <Aria.Dialog className="dialog">
          <header className="row" role="none">
            <Aria.Heading slot="title" className="grow">
              {title}
            </Aria.Heading>
            <IconButton icon={X} label="Close" onPress={close} />
          </header>
          <div className="dialog-body stack">{children}</div>
          {actions && <div className="dialog-actions row">{actions}</div>}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}

interface ConfirmProps extends Omit<DialogProps, 'actions'> {
  /** The verb on the button. */
  readonly action: string
  readonly onConfirm: () => void
  readonly destructive?: boolean
  readonly isDisabled?: boolean
}

function SubmitDialog({
  action,
  onConfirm,
  destructive,
  isDisabled,
  children,
  ...props
}: ConfirmProps): ReactNode {
  const actions = (
    <>
      <Button onPress={props.onClose}>Cancel</Button>
      <Button
        type="submit"
        form="confirmation"
        variant={destructive ? 'danger' : 'primary'}
        isDisabled={isDisabled}
      >
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...props} actions={actions}>
      <Aria.Form
        id="confirmation"
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          onConfirm()
        }}
      >
        {children}
      </Aria.Form>
    </Dialog>
  )
}

/**
 * A question or a small form, confirmed by Enter. It closes at once, and long work continues in the
 * background.
 */
export function ConfirmDialog({ onConfirm, ...props }: ConfirmProps): ReactNode {
  const confirm = (): void => {
    onConfirm()
    props.onClose()
  }
  return <SubmitDialog {...props} onConfirm={confirm} />
}

interface FormProps extends Omit<ConfirmProps, 'onConfirm'> {
  readonly work: () => Promise<unknown>
}

/** A form for quick work. It stays open if the work is refused, so that what was typed is not lost. */
export function FormDialog({ work, children, ...props }: FormProps): ReactNode {
  const { mutate, error } = useWork(() => work().then(props.onClose), {
    inlineError: true,
    oneAtATime: true,
  })
  return (
    <SubmitDialog {...props} onConfirm={mutate}>
      {children}
      <ErrorNotice error={error} />
    </SubmitDialog>
  )
}
