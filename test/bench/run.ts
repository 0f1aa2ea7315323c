// npm run bench [-- CASE...]
// Times each case beside its peers, and prints Markdown tables. GYRUS_PEER_PYTHON names a Python with
// the peers, and GYRUS_BENCH_BASELINE a built checkout of an earlier Gyrus. The whole-process cases
// need `npm run build` first.
import { spawnSync } from 'node:child_process'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { noReferenceData, referencePath } from '../support/reference-data'
import type { BenchCase, CommandLine, ProcessCase, Target } from './case'
import { discoverCases } from './discover'
import { printHeader, printRow, seconds, times, verdict } from './markdown'
import { inScratchFolder, python, timeRepeatedly } from './programs'
import { timeScaling } from './scaling'

/** A peer's CPU seconds, or why there are none. */
type PeerTime = { seconds: number } | { failure: string }

const notInstalled = { failure: 'not installed' }
const peerTitles = ['peer', 'its time', 'ratio', 'target']

/** The JSON on a command's last line of output, or the last line of its complaint. */
function reportedTime([program, ...args]: CommandLine) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8' })
  const lastLine = (text: string) => text.trim().split('\n').at(-1)
  if (status === 0) return JSON.parse(lastLine(stdout))
  return { failure: error?.message ?? lastLine(stderr), details: stderr }
}

function comparison(ours: number, { peer, floor, aim }: Target, theirs: PeerTime) {
  if ('failure' in theirs) return [peer, '', '', `not run: ${theirs.failure}`]
  const ratio = theirs.seconds / ours
  const verdicts = [
    floor ? verdict(`floor ${floor}x`, ratio >= floor) : [],
    aim ? verdict(`aim ${aim}x`, ratio >= aim) : [],
  ]
  return [peer, seconds(theirs.seconds), times(ratio), verdicts.flat().join(', ')]
}

/** Prints a row for each peer. Gyrus's own cells stand in the first. */
function printBeside<Peer extends Target>(
  own: string[],
  ours: number,
  peers: readonly Peer[],
  timePeer: (peer: Peer) => PeerTime,
) {
  if (peers.length === 0) printRow(...own)
  peers.forEach((peer, n) =>
    printRow(
      ...own.map((cell) => (n === 0 ? cell : '')),
      ...comparison(ours, peer, timePeer(peer)),
    ),
  )
}

function timeInProcess({ id, file, peers }: BenchCase & { file: string }) {
  const script = join(import.meta.dirname, 'time-case.ts')
  // One thread, as for the peers and for Gyrus's own workers.
  const flags = [...process.execArgv, '--single-threaded-gc']
  const ours = reportedTime([process.execPath, ...flags, script, file, id])
  if (ours.failure) {
    console.error(`${id} failed:\n${ours.details}`)
    process.exitCode = 1
    return
  }
  const peak = `${Math.round(ours.peakMb)} MB`
  const own = [`\`${id}\``, seconds(ours.seconds), seconds(ours.first), peak]
  printBeside(own, ours.seconds, peers, (target) => {
    const shared = [referencePath('../bench/time_peers.py'), `${target.peer}:${id}`]
    const command = python(...('script' in target ? target.script : shared))
    return command ? reportedTime(command) : notInstalled
  })
}

const timeProcesses = ({ id, limitSeconds, prepare }: ProcessCase) =>
  inScratchFolder(async (fresh) => {
    const { ours, peers } = await prepare(fresh)
    const { cpu, wall } = timeRepeatedly(ours)
    const limit = limitSeconds ? [verdict(`limit ${limitSeconds} s`, wall <= limitSeconds)] : []
    const own = [`\`${id}\``, seconds(cpu), [seconds(wall), ...limit].join(', ')]
    printBeside(own, cpu, peers, ({ command }) =>
      command() ? { seconds: timeRepeatedly(command).cpu } : notInstalled,
    )
  })

function stop(message: string): never {
  console.error(message)
  process.exit(2)
}

if (noReferenceData) stop('The benchmarks need the reference data. Set GYRUS_REFERENCE_DATA.')
const inProcess = await discoverCases('cases')
const processes = await discoverCases('processes')
const known = [...[...inProcess, ...processes].map(({ id }) => id), 'scaling']
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = wanted.find((id) => !known.includes(id))
if (unknown) stop(`There is no case ${unknown}. Choose from: ${known.join(', ')}.`)
const isWanted = ({ id }: { id: string }) => wanted.includes(id)

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}.`)
if (!python())
  console.log('Set GYRUS_PEER_PYTHON to a Python with the peers, to time them side by side.')
if (inProcess.some(isWanted)) {
  console.log('\nIn process, in median CPU seconds, warm and without file reading:\n')
  printHeader('case', 'Gyrus', 'first call', 'peak', ...peerTitles)
  inProcess.filter(isWanted).forEach(timeInProcess)
}
if (processes.some(isWanted)) {
  console.log('\nWhole processes with their workers, in median CPU seconds:\n')
  printHeader('case', 'Gyrus', 'by the wall clock', ...peerTitles)
  for (const each of processes.filter(isWanted)) await timeProcesses(each)
}
if (wanted.includes('scaling')) await timeScaling()
