// Times the imaging commands on a head of 512 x 512 x 24 and of 512 x 512 x 300, with one worker.
// Prints the CPU seconds of all processes, and the peak memory of the worker. Linux only; build first.
//
//   npx tsx test/bench/shapes/large-scans.ts [--folder FOLDER] [thick|fine] [ROW ...]
//
// The scans are made in FOLDER once, and used again.
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { runProbed } from '../../scale/run-probed'
import type { FreshPath } from '../case'
import { headSizes, writeLargeHead } from '../large-head'
import { printHeader, printRow, seconds } from '../markdown'
import { inScratchFolder } from '../programs'

type Command = (path: (name: string) => string, fresh: FreshPath) => string[]

const study =
  (manifest: string, settings: object): Command =>
  (path, fresh) => {
    const studyPath = fresh('.yaml')
    writeFileSync(studyPath, JSON.stringify({ name: 'timed', labels: 'brats', ...settings }))
    return [
      'run',
      studyPath,
      '--manifest',
      path(manifest),
      '--workspace',
      fresh(),
      '--out',
      fresh(),
    ]
  }

const sequences = ['t1ce', 'flair']
const preprocessing = {
  biasCorrection: { mode: 'auto' },
  skullStripping: { mode: 'auto' },
  standardisation: 'zscore',
}
const habitats = [1, 2, 3].map((number) => ({
  name: `habitat${number}`,
  use: 'habitat',
  of: 'tumour',
  sequences,
  count: 3,
  number,
}))

const convertMask =
  (format: string): Command =>
  (path, fresh) => [
    ...['convert', path('mask0.nii.gz'), fresh('.dcm')],
    ...['--format', format, '--reference', path('dicom')],
  ]

const commands: Record<string, Command> = {
  import: (path, fresh) => ['import', path('first.csv'), '--workspace', fresh()],
  register: (path, fresh) => [
    'register',
    path('t1ce0.nii.gz'),
    path('flair0.nii.gz'),
    fresh('.nii.gz'),
  ],
  n4: (path, fresh) => ['n4', path('t1ce0.nii.gz'), fresh('.nii.gz')],
  strip: (path, fresh) => ['strip', path('t1ce0.nii.gz'), fresh('.nii.gz')],
  deface: (path, fresh) => ['convert', path('t1ce0.nii.gz'), fresh('.nii.gz'), '--deface'],
  segment: (path, fresh) => ['segment', path('first.csv'), '--out', fresh()],
  'compare-masks': (path) => ['compare-masks', path('mask0.nii.gz'), path('mask1.nii.gz')],
  'dicom-seg': convertMask('dicom-seg'),
  rtstruct: convertMask('rtstruct'),
  study: study('first.csv', { sequences, preprocessing }),
  habitats: study('first.csv', {
    sequences,
    preprocessing,
    regions: [{ name: 'tumour', use: 'labels' }, ...habitats],
  }),
  adc: study('series.csv', { sequences: ['t1ce', 'adc'] }),
  perfusion: study('series.csv', {
    sequences: ['t1ce', 'dsc'],
    measurements: [{ use: 'perfusion', sequences: ['dsc'] }],
  }),
  deltas: study('visits.csv', { sequences, deltas: { over: 'exams', lists: [2] } }),
  'tumour-volumes': (path, fresh) => [
    ...['run', 'tumour-volumes', '--manifest', path('visits.csv')],
    ...['--workspace', fresh(), '--out', fresh()],
  ],
}

const { values, positionals } = parseArgs({
  options: { folder: { type: 'string', default: join(tmpdir(), 'gyrus-large-heads') } },
  allowPositionals: true,
})

/** The names that were asked for, or all if none was. */
function chosen<Name extends string>(names: Name[]) {
  const asked = names.filter((name) => positionals.includes(name))
  return asked.length > 0 ? asked : names
}

const sizes = chosen(['thick', 'fine'] as const)
const heads = []
for (const size of sizes) heads.push(await writeLargeHead(resolve(values.folder, size), size))

printHeader('command', ...sizes.map((size) => headSizes[size].size.join(' × ')))
for (const name of chosen(Object.keys(commands))) {
  await inScratchFolder(async (fresh) => {
    const runs = heads.map((path) => runProbed(commands[name](path, fresh), fresh('.log')))
    printRow(
      name,
      ...runs.map((run) => `${seconds(run.seconds)}, ${run.peakMb.worker.toFixed(0)} MB`),
    )
  })
}
