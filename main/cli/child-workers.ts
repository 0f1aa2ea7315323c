import { type ChildProcess, fork } from 'node:child_process'
import type { JobName, JobRequest, WorkerMessage } from '../contract/jobs'
import { workerPath } from '../services/installation'
import type { SpawnWorker } from '../services/workers/pool'
import { workerFlags } from './v8-flags'

/** Node's exit code for an option that it does not know. */
const badOption = 9

function forkWorker(expected: readonly JobName[], flags: readonly string[]): ChildProcess {
  const env = {
    // On Linux, one volume's memory then serves the next. Fresh pages from the system are slow to touch.
    GLIBC_TUNABLES: `glibc.malloc.mmap_threshold=${2 ** 25}:glibc.malloc.trim_threshold=${2 ** 26}`,
    ...process.env,
    // Node would spend longer loading certificates than booting, and a worker opens no socket.
    NODE_EXTRA_CA_CERTS: undefined,
  }
  // Standard output is for results, so whatever a library prints there goes to standard error.
  return fork(workerPath, expected, {
    env,
    execArgv: [...process.execArgv, ...flags],
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
  })
}

/**
 * The command line's workers: Node child processes, which load the jobs that are expected as they
 * boot. The first `ahead` of them boot while the services load.
 */
export function childWorkers(expected: readonly JobName[] = [], ahead = 1): SpawnWorker {
  let flags = workerFlags
  // If one fails before it is claimed, another takes its place and reports the cause.
  const unclaimed = Array.from({ length: ahead }, () =>
    forkWorker(expected, flags).on('error', () => undefined),
  )
  return ({ onMessage, onExit }) => {
    const early = unclaimed.pop()
    let child: ChildProcess
    let lastRequest: JobRequest | undefined
    const adopt = (forked: ChildProcess, isTuned: boolean): void => {
      child = forked
      child.on('message', (message) => {
        onMessage(message as WorkerMessage)
      })
      child.on('exit', (code, signal) => {
        if (code !== badOption || !isTuned || forked.killed)
          return onExit(signal ?? `code ${String(code)}`)
        // These flags only save time and memory. Leave them out where this V8, such as Electron's, does not
        // know them.
        flags = []
        adopt(forkWorker(expected, flags), false)
        if (lastRequest) send(lastRequest)
      })
      child.on('error', ({ message }) => {
        onExit(message)
      })
    }
    // A request cannot be sent to a worker that has died, and its exit says why.
    const send = (request: JobRequest): boolean =>
      child.send((lastRequest = request), () => undefined)
    if (early?.connected && early.pid !== undefined) adopt(early, true)
    else adopt(forkWorker(expected, flags), flags.length > 0)
    return { send, kill: () => child.kill('SIGKILL') }
  }
}
