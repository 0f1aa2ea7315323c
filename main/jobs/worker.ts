import type { JobName, JobRequest, WorkerMessage } from '../contract/jobs'
import { serve } from './serve'
import { jobs } from './table'

interface ParentPort {
  on(event: 'message', listener: (message: { data: JobRequest }) => void): void
  postMessage(message: WorkerMessage): void
}

// A utility process only warns of an unhandled rejection, which would leave its job hanging.
process.on('unhandledRejection', (reason) => {
  console.error(reason)
  process.exit(1)
})

/**
 * V8 makes a full collection for every 64 MB of arrays that it has not yet freed. A job's volumes are
 * young, so a quick collection frees them for a tenth of that cost.
 */
function freeVolumes(): void {
  globalThis.gc?.({ type: 'minor' })
}

const { parentPort } = process as unknown as { parentPort?: ParentPort }
if (parentPort) {
  parentPort.on('message', ({ data }) => {
    void serve(data, (message) => {
      parentPort.postMessage(message)
    })
  })
} else {
  // Ctrl-C reaches the whole process group. Ignore it, and let the parent decide what to stop.
  process.on('SIGINT', () => undefined)
  process.on('disconnect', () => process.exit())
  // Sending a reply fails if the parent was killed, so just exit.
  process.on('error', () => process.exit(1))
  process.on('message', (request) => {
    void serve(request as JobRequest, (message) => process.send?.(message)).then(freeVolumes)
  })
  for (const name of process.argv.slice(2)) void jobs[name as JobName]()
}
