import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface EmptyStateProps {
  readonly icon: LucideIcon
  readonly title: string
  /** What to do next. */
  readonly children: ReactNode
  readonly actions?: ReactNode
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state centred">
      <Icon size={26} strokeWidth={1.5} />
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      <div className="row">{actions}</div>
    </div>
  )
}
