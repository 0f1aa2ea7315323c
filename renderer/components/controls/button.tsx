import { Loader, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'

interface ButtonProps extends Omit<Aria.ButtonProps, 'children' | 'className'> {
  readonly variant?: 'plain' | 'primary' | 'quiet' | 'danger'
  readonly small?: boolean
  readonly icon?: LucideIcon
  readonly children: ReactNode
}

export function Button({
  variant = 'plain',
  small = false,
  icon: Icon,
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <Aria.Button {...props} className={`button ${variant} ${small ? 'small' : ''}`}>
      {props.isPending ? <Loader size={14} className="spin" /> : Icon && <Icon size={14} />}
      {children}
    </Aria.Button>
  )
}

interface Hinted {
  readonly label: string
  readonly shortcut?: string
}

/** A tooltip for the button inside. */
export function Hint({ label, shortcut, children }: Hinted & { children: ReactNode }): ReactNode {
  return (
    <Aria.TooltipTrigger delay={500} closeDelay={0}>
      {children}
      <Aria.Tooltip className="tooltip" offset={6}>
        {label} {shortcut && <kbd>{shortcut}</kbd>}
      </Aria.Tooltip>
    </Aria.TooltipTrigger>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'variant'>, Hinted {
  readonly icon: LucideIcon
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  small = false,
  ...props
}: IconButtonProps): ReactNode {
  return (
    <Hint label={label} shortcut={shortcut}>
      <Aria.Button
        {...props}
        aria-label={label}
        className={`button quiet icon ${small ? 'small' : ''}`}
      >
        <Icon size={small ? 14 : 16} />
      </Aria.Button>
    </Hint>
  )
}
