// The process that kills.test.ts kills. It goes on the journey with real workers, tells its parent
// of every job and commit, and stays until it is let go.
import { readFileSync, writeSync } from 'node:fs'
import { childWorkers } from '../../../main/cli/child-workers'
import { startServices } from '../../../main/services'
import { journey } from './journey'

const [path, manifestPath, studyPath] = process.argv.slice(2)
const tell = (event: object) => writeSync(1, `${JSON.stringify(event)}\n`)

let busiest
const { invoke, close, tasks } = startServices({
  workerCount: 1,
  spawnWorker: ({ onMessage, onExit }) => {
    let job
    const worker = childWorkers()({
      onExit,
      onMessage: (message) => {
        if (message.type === 'reply') tell({ ended: job })
        onMessage(message)
      },
    })
    const send = (request) => {
      busiest = worker
      tell({ began: (job = request.name) })
      worker.send(request)
    }
    return { ...worker, send }
  },
})
process.stdin.on('data', () => busiest.kill()).on('end', close)

try {
  await invoke('workspace.create', { path })
  const study = JSON.parse(readFileSync(studyPath, 'utf8'))
  await journey(invoke, manifestPath, study, (committed) => tell({ committed }))
  tell({ end: '' })
} catch (error) {
  const failures = tasks.list().flatMap((task) => task.failures)
  tell({ end: [error, ...failures].map(({ message }) => message).join(' ') })
}
