import type { ReactNode } from 'react'

interface ScreenProps {
  readonly title: string
  /** Beside the title: what is being shown. */
  readonly controls?: ReactNode
  /** At the far end: what can be done. */
  readonly actions?: ReactNode
  /** No padding and no scrolling, for a body that fills the screen and scrolls by itself. */
  readonly flush?: boolean
  readonly children: ReactNode
}

export function Screen({ title, controls, actions, flush, children }: ScreenProps): ReactNode {
  return (
    <div className="screen">
      <header className="screen-header">
        <h1>{title}</h1>
        {controls}
        <span className="grow" />
        {actions}
      </header>
      <div className={`screen-body ${flush ? 'flush' : ''}`} tabIndex={flush ? undefined : 0}>
        {children}
      </div>
    </div>
  )
}

interface PanelProps {
  readonly title: string
  readonly actions?: ReactNode
  readonly children: ReactNode
}

export function Panel({ title, actions, children }: PanelProps): ReactNode {
  return (
    <section className="panel stack">
      <div className="row">
        <h2 className="grow">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  )
}
