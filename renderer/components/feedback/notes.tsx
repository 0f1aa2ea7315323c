import type { ReactNode } from 'react'
import { causeOf, type Note } from '../../../main/contract/messages'
import type { Tone } from '../data/badge'
import { MessageText } from './message-text'
import { Notice } from './notice'

const maxShown = 30

/** A service's sentences in one notice. Shows nothing for none. */
export function Notes({
  notes,
  tone = 'neutral',
}: {
  notes: readonly Note[]
  tone?: Tone
}): ReactNode {
  const distinct = [...new Map(notes.map((note) => [causeOf(note), note]))]
  if (distinct.length === 0) return null
  return (
    <Notice tone={tone}>
      <ul className="stack tight">
        {distinct.slice(0, maxShown).map(([cause, note]) => (
          <li key={cause}>
            <MessageText note={note} />
          </li>
        ))}
        {distinct.length > maxShown && <li>And {distinct.length - maxShown} more.</li>}
      </ul>
    </Notice>
  )
}
