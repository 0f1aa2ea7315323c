import pLimit from 'p-limit'
import { MachineFault, toFault } from '../contract/errors'
import type { CaseFailure } from '../contract/tasks'
import type { Context } from './context'

export type CaseResult<Case, Value> = {
  readonly case: Case
  /** It failed by a fault of the machine, and may succeed another time. */
  readonly interrupted?: true
} & (
  | { readonly value: Value; readonly failure?: undefined }
  | { readonly value?: undefined; readonly failure: CaseFailure }
)

/**
 * So many faults of the machine in a row, as on a full disk, end a batch in a workspace. One with
 * no workspace goes on, since nothing would keep the cases that it had finished.
 */
const mostInterruptions = 5

/**
 * Works through a batch with every worker busy, and gives the results in the order of the cases.
 * A case that throws is recorded as failed and the others go on. A spare case is in hand, so that
 * no worker waits on the database; with none, a case's jobs tend to stay on one worker.
 */
export async function eachCase<Case, Value>(
  context: Context,
  stage: string,
  cases: readonly Case[],
  subjectOf: (item: Case) => string,
  work: (item: Case) => Promise<Value>,
  spareCases = 1,
): Promise<CaseResult<Case, Value>[]> {
  let done = 0
  let interruptions: string[] = []
  const hopeless = (): boolean =>
    Boolean(context.session.workspace) && interruptions.length >= mostInterruptions
  context.progress(stage, done, cases.length)
  const attempt = async (item: Case): Promise<CaseResult<Case, Value> | null> => {
    if (context.signal.aborted || hopeless()) return null
    try {
      const value = await work(item)
      if (!hopeless()) interruptions = []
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
  if (hopeless()) throw new MachineFault(interruptions[0])
  return results.filter((result) => result !== null)
}
