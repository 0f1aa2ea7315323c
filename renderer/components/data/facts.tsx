import type { ReactNode } from 'react'
import '../controls/forms.css'

/** A few figures to be taken in at a glance, each under its name. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt className="field-label">{name}</dt>
          <dd className="number selectable">
            {typeof value === 'number' ? value.toLocaleString('en-GB') : value}
          </dd>
        </div>
      ))}
    </dl>
  )
}
