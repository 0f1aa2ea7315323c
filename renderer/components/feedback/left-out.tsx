import type { ReactNode } from 'react'
import { groupBy } from '../../../main/rules/group-by'
import type { Exclusion } from '../../../main/contract/run'
import { Disclosure } from '../layout/disclosure'
import { counted } from '../data/format'

/** The patients whom a study leaves out, by reason. Shows nothing for none. */
export function LeftOut({ exclusions }: { exclusions: readonly Exclusion[] }): ReactNode {
  if (exclusions.length === 0) return null
  return (
    <Disclosure
      title="Left out"
      summary={counted(new Set(exclusions.map(({ patient }) => patient)).size, 'patient')}
    >
      {[...groupBy(exclusions, ({ reason }) => reason)].map(([reason, same]) => (
        <div key={reason} className="selectable">
          {reason}
          <p className="field-help">{same.map(({ patient }) => patient).join(', ')}</p>
        </div>
      ))}
    </Disclosure>
  )
}
