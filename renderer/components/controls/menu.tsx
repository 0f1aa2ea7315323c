import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'

interface MenuItem {
  readonly label: string
  readonly onAction: () => void
  readonly isDisabled?: boolean
}

/** A menu that the button inside opens. */
export function Menu({
  items,
  children,
}: {
  items: readonly MenuItem[]
  children: ReactNode
}): ReactNode {
  return (
    <Aria.MenuTrigger>
      {children}
      <Aria.Popover className="popover" offset={4} maxHeight={420}>
        <Aria.Menu className="option-list">
          {items.map(({ label, ...item }) => (
            <Aria.MenuItem key={label} className="option" {...item}>
              {label}
            </Aria.MenuItem>
          ))}
        </Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}
