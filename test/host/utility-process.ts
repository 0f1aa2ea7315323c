import { type ChildProcess, fork } from 'node:child_process'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'
import { events, onlyKeys, strict } from './strict'

const childPath = fileURLToPath(new URL('utility-child.js', import.meta.url))

/** `utilityProcess.fork` on a Node child process. `running` holds those that have not exited. */
export function forkUtility(running: Set<ChildProcess>, path: string, args = [], options = {}) {
  onlyKeys('utilityProcess.fork', options, ['serviceName'])
  const child = fork(childPath, [path, ...args], {
    serialization: 'advanced',
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    // As in Electron: rejections only warn, and the heap is capped.
    execArgv: ['--unhandled-rejections=warn', '--max-old-space-size=4096'],
    env: { ...process.env, NODE_OPTIONS: '' },
  })
  const { subscribe, emit } = events('UtilityProcess', ['spawn', 'message', 'error', 'exit'])
  let spawned = false
  running.add(child)
  child.on('spawn', () => {
    spawned = true
    emit('spawn')
  })
  child.on('message', (message) => emit('message', message))
  child.on('exit', (code, signal) => {
    running.delete(child)
    emit('exit', code ?? constants.signals[signal ?? 'SIGKILL'])
  })
  return strict('UtilityProcess', {
    ...subscribe,
    // A message to a process that has gone is dropped.
    postMessage: (message: object) => void child.send(structuredClone(message), () => undefined),
    kill: () => spawned && child.kill('SIGTERM'),
  })
}
