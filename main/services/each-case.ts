import pLimit from 'p-limit'
import { toFault } from '../contract/errors'
import type { CaseFailure } from '../contract/tasks'
import type { Context } from './context'

export type CaseResult<Case, Value> =
  | { readonly case: Case; readonly value: Value; readonly failure?: undefined }
  | { readonly case: Case; readonly value?: undefined; readonly failure: CaseFailure }

/**
 * Works through a batch with every worker busy, and gives the results in the order of the cases.
 * A case that throws is recorded as failed and the others go on.
 */
export async function eachCase<Case, Value>(
  context: Context,
  stage: string,
  cases: readonly Case[],
  subjectOf: (item: Case) => string,
  work: (item: Case) => Promise<Value>,
): Promise<CaseResult<Case, Value>[]> {
  let done = 0
  context.progress(stage, done, cases.length)
  const attempt = async (item: Case): Promise<CaseResult<Case, Value> | null> => {
    if (context.signal.aborted) return null
    try {
      return { case: item, value: await work(item) }
    } catch (error) {
      const { kind, message } = toFault(error)
      if (kind === 'cancelled') return null
      const failure = { subject: subjectOf(item), message }
      context.fail(failure.subject, message)
      return { case: item, failure }
    } finally {
      context.progress(stage, ++done, cases.length)
    }
  }
  // One case more than there are workers is in hand, so that none waits on the database.
  const results = await pLimit(context.session.workerCount + 1).map(cases, attempt)
  context.signal.throwIfAborted()
  return results.filter((result) => result !== null)
}
