import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { toFault } from '../../../main/contract/errors'
import type { Tone } from '../data/badge'
import { MessageText } from './message-text'

const icons = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
}

interface NoticeProps {
  readonly tone?: Tone
  readonly action?: ReactNode
  readonly children: ReactNode
}

export function Notice({ tone = 'accent', action, children }: NoticeProps): ReactNode {
  const Icon = icons[tone]
  return (
    <div className={`notice ${tone}-tone`} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon size={15} />
      <div className="grow">{children}</div>
      {action}
    </div>
  )
}

/** Shows nothing for no error, or for a cancellation. */
export function ErrorNotice({ error, action }: { error: unknown; action?: ReactNode }): ReactNode {
  const { kind, message, note = message, stack } = toFault(error)
  if (!error || kind === 'cancelled') return null
  return (
    <Notice tone="danger" action={action}>
      <MessageText note={note} />
      {kind === 'failure' && (
        <details className="muted">
          <summary>Try again. If it recurs, report it with these details.</summary>
          <pre>{stack}</pre>
        </details>
      )}
    </Notice>
  )
}
