// Takes a synthetic cohort of tiny scans from import to report, and prints the CPU seconds of each
// job and the peak memory of each process. Linux only; build first.
//   npx tsx test/scale/cohort.ts 2000
import { fork } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startServices } from '../../main/services'
import { workerPath } from '../../main/services/installation'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'

const { features: _features, analysis: _analysis, ...study } = scanStudy
const folder = mkdtempSync(join(tmpdir(), 'gyrus-'))
const rows = await syntheticScans(folder, Number(process.argv[2]))
const manifestPath = join(folder, 'manifest.csv')
writeFileSync(manifestPath, csvOf(rows.map(({ survival_days: _days, event: _, ...row }) => row)))

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
const peakMb = (pid) => Math.round(Number(/VmHWM:\s*(\d+)/.exec(proc(pid, 'status'))![1]) / 1024)
const cpuSeconds = (pid) => {
  const [user, system] = proc(pid, 'stat').split(' ').slice(13, 15).map(Number)
  return (user + system) / 100
}

const jobs = new Map()
const { invoke, close } = startServices({
  workerCount: 1,
  spawnWorker: ({ onMessage, onExit }) => {
    const child = fork(workerPath, { serialization: 'advanced', execArgv: [] })
    let [name, spent] = ['', 0]
    child.on('exit', (_, signal) => onExit(String(signal)))
    child.on('message', (message: Parameters<typeof onMessage>[0]) => {
      if (message.type === 'reply') {
        const { count = 0, seconds = 0 } = jobs.get(name) ?? {}
        const before = spent
        spent = cpuSeconds(child.pid)
        jobs.set(name, {
          count: count + 1,
          seconds: Number((seconds + spent - before).toFixed(2)),
          workerMb: peakMb(child.pid),
          mainMb: peakMb('self'),
        })
      }
      onMessage(message)
    })
    const send = (request) => {
      name = request.name
      child.send(request)
    }
    return { send, kill: () => child.kill() }
  },
})

const start = cpuSeconds('self')
await invoke('workspace.create', { path: join(folder, 'workspace') })
await invoke('cohorts.importManifest', { path: manifestPath })
const { featureCount } = await invoke('studies.check', { study })
const { results, account } = await invoke('runs.start', { study })
const main = cpuSeconds('self') - start
const total = [...jobs.values()].reduce((sum, { seconds }) => sum + seconds, main)
console.table(Object.fromEntries(jobs))
console.log(`${account.exams} exams, ${featureCount} features. ${results.verdict}`)
console.log(`${total.toFixed(1)} CPU seconds, ${main.toFixed(1)} of them in the main process.`)
await close()
rmSync(folder, { recursive: true })
