import { type ChildProcess, fork } from 'node:child_process'
import type { WorkerMessage } from '../contract/jobs'
import { workerPath } from '../services/installation'
import type { SpawnWorker } from '../services/workers/pool'

function forkWorker(): ChildProcess {
  // Standard output is for results, so whatever a library prints there goes to standard error.
  return fork(workerPath, { serialization: 'advanced', stdio: ['ignore', 2, 2, 'ipc'] })
}

/** The command line's workers: Node child processes. The first boots while the services load. */
export function childWorkers(): SpawnWorker {
  // If it fails before it is claimed, another takes its place and reports the cause.
  const unclaimed = [forkWorker().on('error', () => undefined)]
  return ({ onMessage, onExit }) => {
    const early = unclaimed.pop()
    const child = early?.connected && early.pid !== undefined ? early : forkWorker()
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
