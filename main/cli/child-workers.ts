import { fork } from 'node:child_process'
import type { WorkerMessage } from '../contract/jobs'
import { workerPath } from '../services/installation'
import type { SpawnWorker } from '../services/workers/pool'

/** The command line's workers: Node child processes. */
export function childWorkers(): SpawnWorker {
  return ({ onMessage, onExit }) => {
    // Standard output is for results, so whatever a library prints there goes to standard error.
    const child = fork(workerPath, { serialization: 'advanced', stdio: ['ignore', 2, 2, 'ipc'] })
    child.on('message', (message) => {
      onMessage(message as WorkerMessage)
    })
    child.on('exit', (code, signal) => {
      onExit(signal ?? `code ${String(code)}`)
    })
    child.on('error', ({ message }) => {
      onExit(message)
    })
    return {
      send: (request) => child.send(request),
      kill: () => child.kill('SIGKILL'),
    }
  }
}
