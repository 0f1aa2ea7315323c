import type { ReactNode } from 'react'
import type { Tone } from './badge'
import { Notice } from './notice'
import { withoutFlags } from './without-flags'

const mostShown = 30

/** A service's sentences in one notice. Shows nothing for none. */
export function Notes({
  notes,
  tone = 'neutral',
}: {
  notes: readonly string[]
  tone?: Tone
}): ReactNode {
  const distinct = [...new Set(notes)]
  if (distinct.length === 0) return null
  return (
    <Notice tone={tone}>
      <ul className="stack tight">
        {distinct.slice(0, mostShown).map((note) => (
          <li key={note}>{withoutFlags(note)}</li>
        ))}
        {distinct.length > mostShown && <li>And {distinct.length - mostShown} more.</li>}
      </ul>
    </Notice>
  )
}
