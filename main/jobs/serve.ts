import { toReply } from '../contract/errors'
import type { JobRequest, WorkerMessage } from '../contract/jobs'
import type { Job } from './job'
import { jobs } from './table'

/** Runs one job and sends its progress and its reply. */
export async function serve(
  { name, input }: JobRequest,
  send: (message: WorkerMessage) => void,
): Promise<void> {
  const reply = await toReply(async () => {
    const job = (await jobs[name]()) as Job<(input: unknown) => unknown>
    return job(input, (done, total) => {
      send({ type: 'progress', done, total })
    })
  })
  send({ type: 'reply', reply })
}
