// Loaded into each process of a command. A worker logs its own use and its parent's whenever it
// ends a job, and the main process logs its own when it exits. Linux only.
import { appendFileSync, readFileSync } from 'node:fs'

function useOf(pid) {
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
  const [user, system] = read('stat').split(' ').slice(13, 15).map(Number)
  return { peakMb: /VmHWM:\s*(\d+)/.exec(read('status'))[1] / 1024, seconds: (user + system) / 100 }
}

const log = (entry) => appendFileSync(process.env.GYRUS_PROBE_LOG, `${JSON.stringify(entry)}\n`)

if (process.send) {
  const [emit, send] = [process.emit.bind(process), process.send.bind(process)]
  let job
  process.emit = (event, request, ...rest) => {
    if (event === 'message') job = request.name
    return emit(event, request, ...rest)
  }
  process.send = (message, ...rest) => {
    if (message.type === 'reply')
      log({ job, pid: process.pid, worker: useOf('self'), main: useOf(process.ppid) })
    return send(message, ...rest)
  }
} else process.on('exit', () => log({ job: 'exit', main: useOf('self') }))
