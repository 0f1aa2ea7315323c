import type { ReactNode } from 'react'
import { messageOf, type Note } from '../../../main/contract/messages'
import { Button } from '../controls/button'
import { ancestorsOf, reveal } from '../remedies/reveal'
import { type Handling, useRemedyHandler } from '../remedies/scope'

function applyRemedy({ set, open, control }: Handling, button: Element): void {
  // Find the ancestors first: changing the setting may remove the message and its button.
  const places = ancestorsOf(button)
  set?.()
  open?.()
  if (control) void reveal(control, places)
}

/**
 * A service's message. A remedy is a button if there is a control for it, and otherwise a sentence.
 */
export function MessageText({ note }: { note: Note }): ReactNode {
  const { cause, remedies, details = [] } = messageOf(note)
  const handler = useRemedyHandler()
  const offers = remedies.map((remedy) => ({ action: remedy.action, handling: handler(remedy) }))
  const advice = offers.flatMap(({ action, handling }) => (handling ? [] : `${action}.`))
  const buttons = offers.flatMap(({ action, handling }) =>
    handling ? (
      <Button key={action} small onPress={({ target }) => applyRemedy(handling, target)}>
        {handling.set ? action : `${action}…`}
      </Button>
    ) : (
      []
    ),
  )
  return (
    <>
      {[cause, ...advice].join(' ')}
      {buttons.length > 0 && <span className="remedies">{buttons}</span>}
      {details.map((detail, at) => (
        <span key={at} className="message-detail">
          <MessageText note={detail} />
        </span>
      ))}
    </>
  )
}
