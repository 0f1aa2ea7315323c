import { InputError } from '../../../main/contract/errors'
import { about } from '../../../main/contract/messages'
import type { CaseFailure } from '../../../main/contract/tasks'
import { showDone, showError } from './toasts'

const mostNamed = 6

/** An error that names the cases that failed, after `cause`. Null where none did. */
export function errorNaming(cause: string, failures: readonly CaseFailure[]): InputError | null {
  if (failures.length === 0) return null
  const details = failures
    .slice(0, mostNamed)
    .map(({ subject, message }) => about(subject, message))
  const rest = failures.length - details.length
  const more = rest > 0 ? [`And ${rest} more, which Jobs lists.`] : []
  return new InputError({ cause, remedies: [], details: [...details, ...more] })
}

/**
 * Says what was done, in green only if no case failed. Those that did are named after `lead`, and
 * stay until they are dismissed.
 */
export function showOutcome(done: string, lead: string, failures: readonly CaseFailure[]): void {
  const error = errorNaming(`${done} ${lead}`, failures)
  if (error) showError(error)
  else showDone(done)
}
