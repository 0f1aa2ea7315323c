import { InputError } from '../../../main/contract/errors'
import { about } from '../../../main/contract/messages'
import type { CaseFailure } from '../../../main/contract/tasks'
import { showError } from '../../components/toasts'

const mostNamed = 6

/** Says what was done, and names the cases that failed. */
export function showFailures(cause: string, failures: readonly CaseFailure[]): void {
  const details = failures
    .slice(0, mostNamed)
    .map(({ subject, message }) => about(subject, message))
  const rest = failures.length - details.length
  const more = rest > 0 ? [`And ${rest} more, which Jobs lists.`] : []
  showError(new InputError({ cause, remedies: [], details: [...details, ...more] }))
}
