// Whole processes by the wall clock: the built command line, beside PyRadiomics' own.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { median } from '../../main/engine/statistics/descriptive'
import { brain1 } from '../support/feature-references'
import { referencePath } from '../support/reference-data'
import { writeFullSizeBatch } from './full-size-batch'
import { printHeader, printRow, seconds, times, verdict } from './markdown'

const cli = join(import.meta.dirname, '../../out/main/cli.js')
const oneThread = { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' }

/** The median of as many runs as fit in a few seconds. Throws if the command fails. */
function wallSeconds(command: string, args: string[], env = {}) {
  const taken: number[] = []
  for (let spent = 0; spent < 4 && taken.length < 21; spent += taken.at(-1)) {
    const start = performance.now()
    const { status, stderr, error } = spawnSync(command, args, {
      // Where this is set, Node loads certificates before it runs any program at all.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    if (status !== 0) throw error ?? new Error(`${command} ${args.join(' ')} failed:\n${stderr}`)
    taken.push((performance.now() - start) / 1000)
  }
  return median(taken)
}

const gyrus = (...args: string[]) => wallSeconds(process.execPath, [cli, ...args])

function pyradiomics(python: string | undefined, ...args: string[]) {
  if (!python) return undefined
  const main = 'import sys; from radiomics.scripts import parse_args; sys.exit(parse_args())'
  const settings = ['--setting', 'preCrop:True', '--setting', 'additionalInfo:False']
  return wallSeconds(python, ['-c', main, ...args, ...settings], oneThread)
}

function report(work: string, ours: number, theirs: number | undefined, target: string) {
  printRow(
    work,
    seconds(ours),
    theirs ? seconds(theirs) : '',
    theirs ? times(theirs / ours) : '',
    target,
  )
}

async function timeBatch(python: string | undefined) {
  const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
  try {
    const cases = await writeFullSizeBatch(folder)
    const batch = join(folder, 'batch.csv')
    const params = referencePath('bench/filters.yaml')
    const time = (rows: string[]) => {
      writeFileSync(batch, ['Image,Mask', ...rows, ''].join('\n'))
      // The quickest of three turns each, since a virtual machine's cores change speed by the minute.
      const turns = [1, 2, 3].map(() =>
        ['1', '2'].map((jobs) => gyrus('extract', batch, '--params', params, '--jobs', jobs)),
      )
      return [0, 1].map((n) => Math.min(...turns.map((turn) => turn[n])))
    }
    const title = (rows: string[], workers: string) => `\`batch\` of ${rows.length}, ${workers}`

    const [one, two] = time(cases)
    const theirs = pyradiomics(python, batch, '--param', params, '--format', 'csv')
    const floor = theirs ? verdict('floor 6x', theirs / one >= 6) : ''
    report(title(cases, 'one worker'), one, theirs, floor)
    report(title(cases, 'two workers'), two, undefined, `${times(one / two)} one worker`)

    // Each worker takes most of a second to start and to optimise its code, which hides how the work
    // itself scales in a batch of a few seconds. Nothing is cached, so a repeated row is new work.
    const cohort = [cases, cases, cases, cases].flat()
    const [alone, paired] = time(cohort)
    const gain = `${times(alone / paired)} one worker, ${verdict('floor 1.7x', alone / paired >= 1.7)}`
    report(title(cohort, 'one worker'), alone, undefined, '')
    report(title(cohort, 'two workers'), paired, undefined, gain)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

export const commands = {
  help(python: string | undefined) {
    const ours = gyrus('--help')
    report('`help`', ours, pyradiomics(python, '--help'), verdict('limit 0.15 s', ours <= 0.15))
  },
  extract(python: string | undefined) {
    const paths = [brain1.imagePath, brain1.maskPath]
    const ours = gyrus('extract', ...paths)
    report('`extract`', ours, pyradiomics(python, ...paths), verdict('limit 0.6 s', ours <= 0.6))
  },
  batch: timeBatch,
}

export async function timeCommands(ids: string[], python: string | undefined) {
  console.log('\nWhole processes, in median seconds by the wall clock:\n')
  printHeader('case', 'Gyrus', 'PyRadiomics', 'ratio', 'target')
  for (const id of ids) await commands[id](python)
}
