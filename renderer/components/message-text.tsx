import type { ReactNode } from 'react'
import { causeOf, messageOf, type Note } from '../../main/contract/messages'
import { withoutFlags } from './without-flags'

/** A service's message, with its remedies. */
export function MessageText({ note }: { note: Note }): ReactNode {
  const actions = messageOf(note).remedies.map(({ action }) => `${action}.`)
  return [withoutFlags(causeOf(note)), ...actions].join(' ')
}
