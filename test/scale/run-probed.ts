import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { gyrus } from '../bench/programs'

/**
 * Runs a command of the last build with one worker. Gives its CPU seconds, the peak memory of its
 * processes, and what `probe.mjs` logged at the end of each job. Linux only.
 */
export function runProbed(args: string[], logPath: string) {
  const [program, ...words] = gyrus(...args, '--jobs', '1')
  const probe = new URL('probe.mjs', import.meta.url).href
  execFileSync(program, words, {
    env: {
      ...process.env,
      NODE_EXTRA_CA_CERTS: undefined,
      NODE_OPTIONS: `--import ${probe}`,
      GYRUS_PROBE_LOG: logPath,
    },
    maxBuffer: Infinity,
    stdio: 'pipe',
  })
  const lines = readFileSync(logPath, 'utf8').trim().split('\n')
  const entries = lines.map((line) => JSON.parse(line))
  // One worker may follow another, and the last entry of each has its totals.
  const workers = [...new Map(entries.map(({ pid, worker }) => [pid, worker])).values()].filter(
    Boolean,
  )
  const { main } = entries.at(-1)
  return {
    entries,
    seconds: workers.reduce((sum, { seconds }) => sum + seconds, main.seconds),
    peakMb: { main: main.peakMb, worker: Math.max(...workers.map(({ peakMb }) => peakMb)) },
  }
}
