// The programs that are timed as whole processes, and how they are timed.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { median, sum } from '../../main/engine/statistics/descriptive'
import type { CommandLine, FreshPath } from './case'

const { GYRUS_BENCH_BASELINE: baselineRoot, GYRUS_PEER_PYTHON: pythonPath } = process.env

const builtCli = (root: string, args: string[]): CommandLine => [
  process.execPath,
  join(root, 'out/main/cli.js'),
  ...args,
]

export const gyrus = (...args: string[]) => builtCli(join(import.meta.dirname, '../..'), args)

/** An earlier Gyrus: the built checkout that GYRUS_BENCH_BASELINE names. */
export const baseline = (...args: string[]) =>
  baselineRoot ? builtCli(baselineRoot, args) : undefined

/** The Python that GYRUS_PEER_PYTHON names. */
export const python = (...args: string[]): CommandLine | undefined =>
  pythonPath ? [pythonPath, ...args] : undefined

const env = {
  ...process.env,
  // Where this is set, Node loads certificates before it runs any program at all.
  NODE_EXTRA_CA_CERTS: undefined,
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS: '1',
  // Bash writes its times with the locale's decimal sign.
  LC_NUMERIC: 'C',
}

/** Runs a command once. Its CPU time includes that of its workers. Throws if the command fails. */
export function timeOnce(command: CommandLine) {
  // Node cannot ask for the CPU time of its children, and Bash can.
  const script = 'TIMEFORMAT="%R %U %S"; { time "$@" 2>&4 3>&- 4>&-; } 4>&2 2>&3'
  const { status, output, error } = spawnSync('bash', ['-c', script, 'bash', ...command], {
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  })
  if (status !== 0) throw error ?? new Error(`${command.join(' ')} failed:\n${output[2]}`)
  const [wall, user, system] = output[3].split(' ').map(Number)
  return { wall, cpu: user + system }
}

/** The medians of as many runs as start within a few seconds, so a slow command runs once. */
export function timeRepeatedly(command: () => CommandLine) {
  const runs = [timeOnce(command())]
  const all = (clock: 'wall' | 'cpu') => runs.map((run) => run[clock])
  while (sum(all('wall')) < 6 && runs.length < 21) runs.push(timeOnce(command()))
  return { wall: median(all('wall')), cpu: median(all('cpu')) }
}

export async function inScratchFolder(work: (fresh: FreshPath) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
  let made = 0
  try {
    await work((ending = '') => join(folder, `${++made}${ending}`))
  } finally {
    rmSync(folder, { recursive: true })
  }
}
