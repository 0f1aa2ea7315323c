// Times regions, measurements and `extract` on a reference glioma at three sizes of voxel.
//
//   npx tsx test/bench/shapes/measuring.ts [ROW ...]
//
// The rows that start with `extract` need `npm run build`.
import { join } from 'node:path'
import { studySettings } from '../../../main/contract/study'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { type Grid, type Vec3, vec3 } from '../../../main/engine/image/volume'
import { thresholdMask } from '../../../main/engine/intensity/levels'
import { measureExam } from '../../../main/engine/study/measure-exam'
import { readAtlas } from '../../../main/formats/atlas'
import { readVolume, writeVolume } from '../../../main/formats/image'
import { readSegmentation } from '../../../main/formats/segmentation'
import { referencePath } from '../../support/reference-data'
import { secondsOf } from '../cpu-time'
import { batchParams } from '../full-size-batch'
import { printHeader, printRow, seconds } from '../markdown'
import { gyrus, inScratchFolder, timeOnce } from '../programs'

const file = (kind: string) =>
  referencePath(`glioma/Brats18_2013_3_1/Brats18_2013_3_1_${kind}.nii.gz`)
const [source, labelled] = [await readVolume(file('flair')), await readSegmentation(file('seg'))]
const atlas = await readAtlas(join(import.meta.dirname, '../../../resources'))

function centred(size: Vec3, spacingMm: Vec3): Grid {
  const originMm = vec3((axis) => (-(size[axis] - 1) * spacingMm[axis]) / 2)
  return { ...source.grid, size, spacingMm, originMm }
}

const grids = [
  centred([240, 240, 155], [1, 1, 1]),
  centred([512, 512, 26], [0.45, 0.45, 6]),
  centred([512, 512, 300], [0.47, 0.47, 0.6]),
]

const unmoved = { matrix: [1, 0, 0, 0, 1, 0, 0, 0, 1], offsetMm: [0, 0, 0] }

function examOn(grid: Grid) {
  const moved = (voxels) =>
    resampleNearest({ grid: centred(source.grid.size, source.grid.spacingMm), voxels }, grid)
  const scan = moved(source.voxels)
  const anatomy = {
    segmentation: { ...labelled, grid, layers: [moved(labelled.layers[0]).voxels] },
    brain: thresholdMask(scan, 0),
    scanOf: () => scan,
    atlas,
    toAtlas: unmoved,
    toFirstExam: unmoved,
  }
  return { anatomy, readScan: async () => scan, baselineFrames: null }
}

const regions = [
  { name: 'whole', use: 'labels' },
  { name: 'enhancing', use: 'labels', labels: [4], extract: false },
  { name: 'necrosis', use: 'labels', labels: [1], extract: false },
]
const clusters = { spreads: [100], centres: [[300], [500], [700]] }
const sizeOf = (region) => ({
  regions: [...regions, { name: 'timed', ...region }],
  measurements: [{ use: 'size', regions: ['timed'] }],
})
const measured = (measurement) => ({ regions, measurements: [measurement] })
const studies = {
  difference: sizeOf({ use: 'difference', of: 'whole', without: 'necrosis' }),
  threshold: sizeOf({ use: 'threshold', of: 'whole', sequence: 'flair', from: 500 }),
  habitat: sizeOf({ use: 'habitat', of: 'whole', sequences: ['flair'], number: 2, clusters }),
  islands: sizeOf({ use: 'labels', leastIslandMl: 0.5 }),
  ...Object.fromEntries(
    ['size', 'lesions', 'response', 'place', 'vasari', 'slices', 'volume'].map((use) => [
      use,
      measured({ use }),
    ]),
  ),
  'rim-thickness': measured({ use: 'rim-thickness', around: 'necrosis' }),
}
const extractions = { extract: [], 'extract-filters': ['--params', batchParams] }

const asked = process.argv.slice(2)
const isAsked = ([id]: [string, unknown]) => asked.length === 0 || asked.includes(id)
const rows = new Map<string, string[]>()
const record = (id: string, taken: number) =>
  rows.set(id, [...(rows.get(id) ?? []), seconds(taken)])

for (const grid of grids) {
  const exam = examOn(grid)
  for (const [id, study] of Object.entries(studies).filter(isAsked)) {
    const protocol = studySettings.parse({ name: id, sequences: ['flair'], ...study })
    record(id, await secondsOf(() => measureExam(protocol, exam, { labels: null, marginMm: 0 })))
  }
  const commands = Object.entries(extractions).filter(isAsked)
  if (commands.length === 0) continue
  await inScratchFolder(async (fresh) => {
    const paths = [fresh('.nii.gz'), fresh('.nii.gz')]
    await writeVolume(paths[0], exam.anatomy.scanOf())
    await writeVolume(
      paths[1],
      thresholdMask({ grid, voxels: exam.anatomy.segmentation.layers[0] }, 0),
    )
    for (const [id, options] of commands)
      record(id, timeOnce(gyrus('extract', ...paths, ...options)).cpu)
  })
}
console.log('One run of each, in CPU seconds:\n')
printHeader('work', ...grids.map(({ size }) => size.join(' × ')))
for (const [id, cells] of rows) printRow(`\`${id}\``, ...cells)
