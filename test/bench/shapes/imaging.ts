// Times imaging work on one synthetic head at 2 mm and at 1 mm, which has eight times the voxels.
//
//   npx tsx test/bench/shapes/imaging.ts [TABLE or ROW ...]
//
// The tables are filters, regions, steps, commands and studies. The last two need `npm run build`.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { applyFilter } from '../../../main/engine/filters/apply'
import { filters } from '../../../main/engine/filters/table'
import { crop } from '../../../main/engine/image/box'
import { deriveRegions } from '../../../main/engine/regions/derive'
import { regionSettings } from '../../../main/engine/regions/settings'
import { regionKinds } from '../../../main/engine/regions/table'
import { syntheticTemplates } from '../../../main/engine/synthetic/cohorts'
import { preprocessingJobs } from '../../../main/jobs/preprocessing'
import { noReferenceData, referencePath } from '../../support/reference-data'
import { cpuSeconds, secondsOf } from '../cpu-time'
import { printHeader, printRow, seconds, times } from '../markdown'
import { type Exam, syntheticExam, writeExam } from './imaging-exam'

const root = join(import.meta.dirname, '../../..')
const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true }))
const asked = process.argv.slice(2)
const isAsked = (...names: string[]) =>
  asked.length === 0 || names.some((name) => asked.includes(name))

type Path = (name: string) => string
type Work = (exam: Exam, path: Path) => unknown

let made = 0
const fresh = (ending = '') => join(folder, `${++made}${ending}`)

function gyrus(...args: string[]) {
  const { status, stderr } = spawnSync(process.execPath, [join(root, 'out/main/cli.js'), ...args], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
  })
  if (status !== 0) throw new Error(`gyrus ${args.join(' ')} failed:\n${stderr}`)
}

function filterWork(use: string): Work {
  return ({ t1ce: image, tumour, box }) => {
    const wanted = crop(tumour, box).voxels
    const reuse = new Float64Array(wanted.length)
    for (const response of applyFilter({ use }, { image, box, wanted, reuse })) void response
  }
}

const regionParams = {
  union: { of: ['tumour', 'whole'] },
  intersection: { of: ['tumour', 'whole'] },
  difference: { of: 'whole', without: 'tumour' },
  ring: { of: 'whole', width: 5 },
  rim: { of: 'whole', width: 0.3, unit: 'depth' },
  border: { of: 'whole', width: 5 },
  hemisphere: { side: 'ipsilateral' },
  mirror: { of: 'tumour' },
}

function regionWork(use: string): Work {
  const definitions = regionSettings.parse([
    { name: 'tumour', use: 'labels', extract: false },
    { name: 'whole', use: 'brain', extract: false },
    { name: 'timed', use, ...regionParams[use] },
  ])
  const labels = [1, 2, 4].map((value) => ({ value, name: `${value}`, layer: 0 }))
  return ({ tumour: { grid, voxels }, brain }) =>
    deriveRegions(definitions, {
      segmentation: { grid, layers: [voxels], labels },
      brain,
      midline: { normal: [1, 0, 0], offsetMm: 0, tumourSide: 'left' },
    })
}

/** For each step, the files that play its roles, and its settings. */
function stepInputs({ t1ce: { grid }, nod }: Exam) {
  const still = { grid, legs: [] }
  const route = { grid, legs: [{ fixedGrid: grid, transform: [nod], adjustment: null }] }
  const n4 = { shrinkToMm: 5, levels: 3, iterations: 50 }
  const [interpolator, field] = ['cubic', Array(64).fill(0.1)]
  const masks = { brain: 'brain', segmentation: 'tumour' }
  const scale = (step: number) => Array.from({ length: 11 }, (_, n) => step * n)
  return {
    align: [{ fixed: 't1ce', moving: 'flair' }, { kind: 'rigid' }],
    findMotion: [{ series: 'dsc' }, { always: true }],
    findBrain: [{ image: 't1ce' }, { method: 'atlas' }],
    findBias: [
      { image: 'flair', ...masks },
      { route, n4 },
    ],
    findMidline: [{ image: 't1ce', ...masks }, { route: still }],
    moveMask: [{ mask: 'tumour' }, { route, name: 'The mask' }],
    keepTumour: [masks, null],
    moveScan: [
      { image: 'flair', ...masks },
      { route, interpolator, field, strip: 'auto', standardisation: 'nyul' },
    ],
    moveSeries: [
      { series: 'dsc' },
      { route: still, interpolator, motion: { transforms: Array(50).fill([nod]) } },
    ],
    standardise: [{ image: 't1ce' }, { from: scale(70), to: scale(100) }],
    measureCoverage: [{ image: 'flair', ...masks }, { route }],
  }
}

function stepWork(name: string): Work {
  return async (exam, path) => {
    const [roles, params] = stepInputs(exam)[name]
    const paths = Object.entries(roles).map(([role, file]) => [role, path(`${file}.nrrd`)])
    const job = await preprocessingJobs[`preprocessing.${name}`]()
    const resourcesPath = join(root, 'resources')
    await job({
      paths: Object.fromEntries(paths),
      params,
      outputPath: fresh('.nrrd'),
      resourcesPath,
    })
  }
}

const convert =
  (name: string): Work =>
  (_, path) =>
    gyrus('convert', path(name), fresh('.nii.gz'))
const register =
  (kind: string): Work =>
  (_, path) =>
    gyrus('register', path('t1ce.nrrd'), path('flair.nrrd'), fresh('.nii.gz'), '--transform', kind)

const commands: Record<string, Work> = {
  'convert-nifti': convert('t1ce.nii.gz'),
  'convert-nrrd': convert('t1ce.nrrd'),
  'convert-metaimage': convert('t1ce.mha'),
  'convert-dicom': convert('dicom'),
  'convert-seg': convert('seg.dcm'),
  'convert-rtstruct': (_, path) =>
    gyrus('convert', path('rtstruct.dcm'), fresh('.nii.gz'), '--reference', path('t1ce.nrrd')),
  'import-dicom': (_, path) => gyrus('import', path('dicom'), '--workspace', fresh()),
  'register-rigid': register('rigid'),
  'register-affine': register('affine'),
  'register-bspline': register('bspline'),
  n4: (_, path) => gyrus('n4', path('t1ce.nrrd'), fresh('.nii.gz')),
  strip: (_, path) => gyrus('strip', path('t1ce.nrrd'), fresh('.nii.gz')),
}

const wallSeconds = () => performance.now() / 1000

/** The least of up to five runs, or as many as start within half a second. */
async function least(clock: () => number, work: () => unknown) {
  const taken = []
  for (const first = clock(); taken.length < 5 && clock() - first < 0.5;)
    taken.push(await secondsOf(work, clock))
  return Math.min(...taken)
}

const exams = [2, 1].map(syntheticExam)
const paths = []
for (const exam of exams) paths.push(await writeExam(fresh(), exam))

async function table(
  title: string,
  about: string,
  ids: string[],
  workOf: (id: string) => Work,
  clock = cpuSeconds,
) {
  const rows = ids.filter((id) => isAsked(title, id))
  if (rows.length === 0) return
  console.log(`\n${about}:\n`)
  printHeader(title, '120 × 120 × 78', '240 × 240 × 155', 'growth')
  for (const id of rows) {
    const work = workOf(id)
    const small = await least(clock, () => work(exams[0], paths[0]))
    const large = await least(clock, () => work(exams[1], paths[1]))
    printRow(`\`${id}\``, seconds(small), seconds(large), times(large / small))
  }
}

const idsOf = (entries: readonly { id: string }[]) => entries.map(({ id }) => id)
// The jobs that end in File are those of the commands.
const steps = Object.keys(preprocessingJobs).flatMap(
  (job) => /\.(\w+)(?<!File)$/.exec(job)?.[1] ?? [],
)

await table(
  'filters',
  'Every default response over the tumour, in CPU time',
  idsOf(filters),
  filterWork,
)
await table('regions', 'Bands follow the brain. In CPU time', idsOf(regionKinds), regionWork)
await table('steps', 'From file to file, in CPU time', steps, stepWork)
await table(
  'commands',
  'By the wall clock',
  Object.keys(commands),
  (id) => commands[id],
  wallSeconds,
)

const glioma = (template: string, ...more: string[]) => [
  ...['run', template, '--manifest', referencePath('glioma/manifest.csv')],
  ...['--workspace', fresh(), '--out', fresh(), ...more],
]
const syntaxes = referencePath('dicom/siemens_transfer_syntaxes/dicom')
const studies: Record<string, string[]> = {
  ...Object.fromEntries([
    ...(noReferenceData ? [] : readdirSync(syntaxes)).map((name) => [
      name,
      ['convert', join(syntaxes, name), fresh('.nii')],
    ]),
    ...syntheticTemplates.map((name) => [
      `demo-${name}`,
      ['demo', '--template', name, '--out', fresh()],
    ]),
  ]),
  'tumour-regions': glioma('tumour-regions'),
  'tumour-volumes': glioma('tumour-volumes'),
  'gbm-phenotypes': glioma('gbm-phenotypes'),
  'gbm-survival': glioma('gbm-survival'),
  'necrosis-vs-recurrence': glioma('necrosis-vs-recurrence', '--outcome', 'labels'),
  'texture-3d-vs-2d': glioma(
    'texture-3d-vs-2d',
    '--outcome',
    'labels',
    '--sequences',
    't1ce,flair',
  ),
}
const chosen = Object.keys(studies).filter((id) => isAsked('studies', id))
if (chosen.length > 0) {
  console.log('\nThe reference DICOM files and gliomas, and the demos, by the wall clock:\n')
  printHeader('studies', 'time')
}
for (const id of chosen) {
  const start = wallSeconds()
  gyrus(...studies[id])
  printRow(`\`${id}\``, seconds(wallSeconds() - start))
}
