import { utilityProcess } from 'electron'
import { workerPath } from '../services/installation'
import type { SpawnWorker } from '../services/workers/pool'

/** The window's workers: Electron utility processes. Works only once the app is ready. */
export const spawnUtilityWorker: SpawnWorker = ({ onMessage, onExit }) => {
  const child = utilityProcess.fork(workerPath, [], { serviceName: 'Gyrus worker' })
  let fatalError: string | null = null
  child.on('message', onMessage)
  // 'exit' always follows 'error'.
  child.on('error', (type) => (fatalError = type))
  child.on('exit', (code) => {
    onExit(fatalError ?? `code ${code}`)
  })
  return {
    send: (request) => {
      child.postMessage(request)
    },
    // A process that has not spawned yet cannot be killed.
    kill: () => child.kill() || child.once('spawn', () => child.kill()),
  }
}
