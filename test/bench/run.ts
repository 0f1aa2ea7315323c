// npm run bench [-- CASE...]
// Times each case, and beside it each peer that the Python in GYRUS_PEER_PYTHON can run.
// Prints Markdown tables. The whole-process cases need `npm run build` first.
import { spawnSync } from 'node:child_process'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { noReferenceData, referencePath } from '../support/reference-data'
import type { Target } from './case'
import { commands, timeCommands } from './commands'
import { discoverCases } from './discover'
import { printHeader, printRow, seconds, times, verdict } from './markdown'

const python = process.env.GYRUS_PEER_PYTHON

/** The JSON on a command's last line of output, or the last line of its complaint. */
function timing(command: string, args: string[]) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: 'utf8' })
  const lastLine = (text: string) => text.trim().split('\n').at(-1)
  if (status === 0) return JSON.parse(lastLine(stdout))
  return { failure: error?.message ?? lastLine(stderr), details: stderr }
}

function beside(id: string, ours: number, { peer, floor, aim }: Target) {
  const theirs = timing(python, [referencePath('../bench/time_peers.py'), `${peer}:${id}`])
  if (theirs.failure) return [peer, '', '', `not run: ${theirs.failure}`]
  const ratio = theirs.seconds / ours
  const verdicts = [
    floor ? verdict(`floor ${floor}x`, ratio >= floor) : [],
    aim ? verdict(`aim ${aim}x`, ratio >= aim) : [],
  ]
  return [peer, seconds(theirs.seconds), times(ratio), verdicts.flat().join(', ')]
}

function timeCase({ id, file, peers }) {
  const script = join(import.meta.dirname, 'time-case.ts')
  // One thread, as for the peers and for Gyrus's own workers.
  const flags = [...process.execArgv, '--single-threaded-gc']
  const ours = timing(process.execPath, [...flags, script, file, id])
  if (ours.failure) {
    console.error(`${id} failed:\n${ours.details}`)
    process.exitCode = 1
    return
  }
  const own = [
    `\`${id}\``,
    seconds(ours.seconds),
    seconds(ours.first),
    `${Math.round(ours.peakMb)} MB`,
  ]
  if (!python) return printRow(...own)
  peers.forEach((target, n) =>
    printRow(...own.map((cell) => (n === 0 ? cell : '')), ...beside(id, ours.seconds, target)),
  )
}

function stop(message: string): never {
  console.error(message)
  process.exit(2)
}

if (noReferenceData) stop('The benchmarks need the reference data. Set GYRUS_REFERENCE_DATA.')
const all = await discoverCases()
const known = [...all.map(({ id }) => id), ...Object.keys(commands)]
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = wanted.find((id) => !known.includes(id))
if (unknown) stop(`There is no case ${unknown}. Choose from: ${known.join(', ')}.`)

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}.`)
if (!python)
  console.log('Set GYRUS_PEER_PYTHON to a Python with the peers, to time them side by side.')
const cases = all.filter(({ id }) => wanted.includes(id))
if (cases.length > 0) {
  console.log('\nIn process, in median CPU seconds, warm and without file reading:\n')
  const peerTitles = python ? ['peer', 'its time', 'ratio', 'target'] : []
  printHeader('case', 'Gyrus', 'first call', 'peak', ...peerTitles)
  cases.forEach(timeCase)
}
const wantedCommands = wanted.filter((id) => id in commands)
if (wantedCommands.length > 0) await timeCommands(wantedCommands, python)
