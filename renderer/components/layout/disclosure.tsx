import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from 'react-aria-components'
import '../controls/forms.css'

interface DisclosureProps {
  readonly title: string
  /** A line on what is inside. */
  readonly summary?: string
  readonly actions?: ReactNode
  readonly startsOpen?: boolean
  /** The settings inside. A remedy for one of them opens this group. */
  readonly holds?: readonly string[]
  readonly isInvalid?: boolean
  readonly children: ReactNode
}

/** What is inside is not built until it is opened, since a study's form has thousands of fields. */
export function Disclosure({
  title,
  summary,
  actions,
  startsOpen = false,
  holds,
  isInvalid,
  children,
}: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <div className={`disclosure ${isInvalid ? 'invalid' : ''}`} data-setting={holds?.join(' ')}>
      <div className="row tight">
        <Button
          className="disclosure-title row grow"
          aria-expanded={open}
          onPress={() => setOpen(!open)}
        >
          <Chevron size={14} className="muted" />
          <strong>{title}</strong>
          <span className="muted truncate">{summary}</span>
        </Button>
        {actions}
      </div>
      {open && <div className="disclosure-body stack">{children}</div>}
    </div>
  )
}
