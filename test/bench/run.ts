// npm run bench [-- CASE...]
// Times each case, and beside it each peer that the Python in GYRUS_PEER_PYTHON can run.
import { spawnSync } from 'node:child_process'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { noReferenceData, referencePath } from '../support/reference-data'
import type { Target } from './case'
import { discoverCases } from './discover'

const python = process.env.GYRUS_PEER_PYTHON

/** The JSON on a command's last line of output, or the last line of its complaint. */
function timing(command: string, args: string[]) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: 'utf8' })
  const lastLine = (text: string) => text.trim().split('\n').at(-1)
  if (status === 0) return JSON.parse(lastLine(stdout))
  return { failure: error?.message ?? lastLine(stderr), details: stderr }
}

function verdict(ratio: number, { floor, aim }: Target) {
  return [
    floor ? `floor ${floor}x ${ratio >= floor ? 'met' : 'MISSED'}` : [],
    aim ? `aim ${aim}x ${ratio >= aim ? 'met' : 'not met'}` : [],
  ].flat()
}

const seconds = (value: number) => `${value.toPrecision(3)} s`.padStart(11)

function stop(message: string): never {
  console.error(message)
  process.exit(2)
}

if (noReferenceData) stop('The benchmarks need the reference data. Set GYRUS_REFERENCE_DATA.')
const all = await discoverCases()
const wanted = process.argv.slice(2)
const unknown = wanted.find((id) => !all.some((each) => each.id === id))
if (unknown)
  stop(`There is no case ${unknown}. Choose from: ${all.map(({ id }) => id).join(', ')}.`)

console.log(
  `Median CPU seconds, warm, without file reading. ${cpus()[0].model}, Node ${process.version}.`,
)
if (!python)
  console.log('Set GYRUS_PEER_PYTHON to a Python with the peers, to time them side by side.')
for (const { id, file, peers } of all) {
  if (wanted.length > 0 && !wanted.includes(id)) continue
  const ours = timing(process.execPath, [
    ...process.execArgv,
    join(import.meta.dirname, 'time-case.ts'),
    file,
    id,
  ])
  if (ours.failure) {
    console.log(`\n${id} failed:\n${ours.details}`)
    process.exitCode = 1
    continue
  }
  console.log(
    `\n${id}\n  ${'gyrus'.padEnd(12)}${seconds(ours.seconds)}   first call ${ours.first.toPrecision(2)} s, peak ${Math.round(ours.peakMb)} MB`,
  )
  for (const target of python ? peers : []) {
    const theirs = timing(python, [referencePath('../bench/time_peers.py'), `${target.peer}:${id}`])
    const ratio = theirs.seconds / ours.seconds
    const result = theirs.failure
      ? `  not run: ${theirs.failure}`
      : `${seconds(theirs.seconds)}   ${[`${ratio.toFixed(ratio < 10 ? 2 : 1)}x`, ...verdict(ratio, target)].join(', ')}`
    console.log(`  ${target.peer.padEnd(12)}${result}`)
    if (ratio < target.floor) process.exitCode = 1
  }
}
