import pLimit from 'p-limit'
import { MachineFault, toFault } from '../contract/errors'
import type { CaseFailure } from '../contract/tasks'
import type { Context } from './context'

export type CaseResult<Case, Value> = {
  readonly case: Case
  /** The case failed with a `MachineFault`, so a retry may succeed. */
  readonly interrupted?: true
} & (
  | { readonly value: Value; readonly failure?: undefined }
  | { readonly value?: undefined; readonly failure: CaseFailure }
)

/**
 * This many machine faults in a row, as on a full disk, stop a batch. A batch with no workspace
 * continues, since its finished cases are not cached and would be lost.
 */
const maxMachineFaults = 5

/**
 * Runs `work` on every case in parallel, and returns the results in the order of the cases. A case
 * that throws is recorded as failed, and the others continue. `spareCases` extra cases are started,
 * so that no worker waits for the database. With 0, a case's jobs tend to stay on one worker.
 */
export async function eachCase<Case, Value>(
  context: Context,
  stage: string,
  cases: readonly Case[],
  subjectOf: (item: Case) => string,
  work: (item: Case) => Promise<Value> | Value,
  spareCases = 1,
): Promise<CaseResult<Case, Value>[]> {
  let done = 0
  let interruptions: string[] = []
  const hasTooManyFaults = (): boolean =>
    Boolean(context.session.workspace) && interruptions.length >= maxMachineFaults
  context.progress(stage, done, cases.length)
  const attempt = async (item: Case): Promise<CaseResult<Case, Value> | null> => {
    if (context.signal.aborted || hasTooManyFaults()) return null
    try {
      const value = await work(item)
      if (!hasTooManyFaults()) interruptions = []
      return { case: item, value }
    } catch (error) {
      const { kind, message, note = message } = toFault(error)
      if (kind === 'cancelled') return null
      const failure = { subject: subjectOf(item), message }
      context.fail(failure.subject, note)
      if (kind !== 'machine') return { case: item, failure }
      interruptions.push(message)
      return { case: item, failure, interrupted: true }
    } finally {
      context.progress(stage, ++done, cases.length)
    }
  }
  const results = await pLimit(context.session.workerCount + spareCases).map(cases, attempt)
  context.signal.throwIfAborted()
  if (hasTooManyFaults()) throw new MachineFault(interruptions[0])
  return results.filter((result) => result !== null)
}
