import { InputError } from '../../../main/contract/errors'
import { about } from '../../../main/contract/messages'
import type { CaseFailure } from '../../../main/contract/tasks'
import { showDone, showError } from './toasts'

const mostNamed = 6

/**
 * Says what was done, in green only if no case failed. Those that did are named after `lead`, and
 * stay until they are dismissed.
 */
export function showOutcome(done: string, lead: string, failures: readonly CaseFailure[]): void {
  if (failures.length === 0) return showDone(done)
  const cause = `${done} ${lead}`
  const details = failures
    .slice(0, mostNamed)
    .map(({ subject, message }) => about(subject, message))
  const rest = failures.length - details.length
  const more = rest > 0 ? [`And ${rest} more, which Jobs lists.`] : []
  showError(new InputError({ cause, remedies: [], details: [...details, ...more] }))
}
