import { InputError } from '../../../main/contract/errors'
import { about } from '../../../main/contract/messages'
import type { CaseFailure } from '../../../main/contract/tasks'
import { showDone, showError } from './toasts'

const maxNamed = 6

/** An error that lists the failed cases after `cause`. Null if none failed. */
export function failuresError(cause: string, failures: readonly CaseFailure[]): InputError | null {
  if (failures.length === 0) return null
  const details = failures.slice(0, maxNamed).map(({ subject, message }) => about(subject, message))
  const rest = failures.length - details.length
  const more = rest > 0 ? [`And ${rest} more, which Jobs lists.`] : []
  return new InputError({ cause, remedies: [], details: [...details, ...more] })
}

/**
 * Reports a batch's outcome. It is a success message only if no case failed. Otherwise the failed
 * cases are listed after `lead`, until dismissed.
 */
export function showOutcome(done: string, lead: string, failures: readonly CaseFailure[]): void {
  const error = failuresError(`${done} ${lead}`, failures)
  if (error) showError(error)
  else showDone(done)
}
