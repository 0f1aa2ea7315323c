import { type ChildProcess, fork } from 'node:child_process'
import type { JobName, WorkerMessage } from '../contract/jobs'
import { workerPath } from '../services/installation'
import type { SpawnWorker } from '../services/workers/pool'
import { workerHeapFlags } from './heap-growth'

function forkWorker(expected: readonly JobName[]): ChildProcess {
  // Node would spend longer loading certificates than booting, and a worker opens no socket.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined }
  // Standard output is for results, so whatever a library prints there goes to standard error.
  return fork(workerPath, expected, {
    env,
    // The workers fill the cores, so threads that share the collecting only add to its cost.
    execArgv: [...process.execArgv, '--single-threaded-gc', ...workerHeapFlags],
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
  })
}

/**
 * The command line's workers: Node child processes, which load the jobs that are expected as they
 * boot. The first boots while the services load.
 */
export function childWorkers(expected: readonly JobName[] = []): SpawnWorker {
  // If it fails before it is claimed, another takes its place and reports the cause.
  const unclaimed = [forkWorker(expected).on('error', () => undefined)]
  return ({ onMessage, onExit }) => {
    const early = unclaimed.pop()
    const child = early?.connected && early.pid !== undefined ? early : forkWorker(expected)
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
