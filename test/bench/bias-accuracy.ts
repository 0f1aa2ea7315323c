// How much of a known bias field N4 leaves in real scans, and its CPU time, at several resolutions.
//
//   npx tsx test/bench/bias-accuracy.ts [MM ...]
//
// The first row is ITK's own shrinking to 4 mm. "Left" is the SD of the fitted minus the known log
// field within the brain, which includes the scan's own bias. "Changed" is the SD of the difference
// between the corrected log scans with and without the known field, which does not.
import { n4Settings } from '../../main/contract/preprocessing'
import { resampleNearest } from '../../main/engine/image/nearest'
import { logField } from '../../main/engine/intensity/bias-field'
import { thresholdMask, valuesWithin } from '../../main/engine/intensity/levels'
import { intersect } from '../../main/engine/regions/sets'
import { mean, variance } from '../../main/engine/statistics/descriptive'
import { readVolume } from '../../main/formats/image'
import { estimateBias, fittingGrid } from '../../main/jobs/preprocessing/bias'
import { readMask } from '../../main/jobs/preprocessing/masks'
import { referencePath } from '../support/reference-data'
import { cpuSeconds } from './cpu-time'

const glioma = (id, sequence) => [`glioma/Brats18_${id}/Brats18_${id}_${sequence}.nii.gz`]
const scans = [
  ['raw_heads/colin27/ch2.nii.gz', 'raw_heads/colin27/ch2_brainmask.nii.gz'],
  ['raw_heads/swiss_atlas/atlasImage.mha', 'raw_heads/swiss_atlas/atlasMask.mha'],
  ['raw_heads/brain1/brain1_image.nrrd', 'raw_heads/brain1/brain1_brainmask_mindgrab.nii.gz'],
  ...['t1', 't1ce', 't2', 'flair'].map((sequence) => glioma('CBICA_ABM_1', sequence)),
  ...['t1ce', 'flair'].map((sequence) => glioma('2013_3_1', sequence)),
]

/** Log fields, of positions from 0 to 1: none, a ramp with a wave, a bright centre, and a surface coil. */
const fields = [
  () => 0,
  (x, y, z) => 0.5 * x - 0.4 * z + 0.2 * Math.sin(5 * y),
  (x, y, z) => -1.5 * ((x - 0.5) ** 2 + (y - 0.5) ** 2 + (z - 0.5) ** 2),
  (x, y, z) => 0.8 * Math.exp(-4 * ((x - 0.7) ** 2 + (y - 1) ** 2 + (z - 0.4) ** 2)),
]

function fieldOn({ size: [width, height, depth] }, field) {
  const values = new Float32Array(width * height * depth)
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        values[at++] = field(x / (width - 1), y / (height - 1), z / (depth - 1))
      }
    }
  }
  return values
}

const resolutions = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [4, 5, 6, 8]
const methods = [
  { name: 'ITK, 4 mm', shrinkToMm: 4, gridOf: (grid) => grid },
  ...resolutions.map((shrinkToMm) => ({
    name: `${shrinkToMm} mm`,
    shrinkToMm,
    gridOf: (grid) => fittingGrid(grid, shrinkToMm),
  })),
].map((method) => ({ ...method, left: [], changed: [], seconds: [] }))

for (const [imagePath, maskPath] of scans) {
  const image = await readVolume(referencePath(imagePath))
  const positive = thresholdMask(image, 0)
  const brain = maskPath ? intersect(positive, await readMask(referencePath(maskPath))) : positive
  const scored = resampleNearest(brain, fittingGrid(image.grid, 3))
  const spread = (voxels) => Math.sqrt(variance(valuesWithin({ voxels }, scored)))
  const ownFields = new Map()
  for (const field of fields) {
    const voxels = fieldOn(image.grid, field).map((log, at) => image.voxels[at] * Math.exp(log))
    const known = fieldOn(scored.grid, field)
    for (const method of methods) {
      const start = cpuSeconds()
      const grid = method.gridOf(image.grid)
      const found = await estimateBias(
        resampleNearest({ grid: image.grid, voxels }, grid),
        resampleNearest(brain, grid),
        n4Settings.parse({ shrinkToMm: method.shrinkToMm }),
        imagePath,
      )
      method.seconds.push(cpuSeconds() - start)
      const error = logField(found, scored.grid).voxels.map((log, at) => log - known[at])
      const own = ownFields.get(method)
      if (own) {
        method.left.push(spread(error))
        method.changed.push(spread(error.map((log, at) => log - own[at])))
      } else ownFields.set(method, error)
    }
  }
}

const percent = (share) => `${(100 * share).toFixed(2)}%`
console.table(
  methods.map(({ name, left, changed, seconds }) => ({
    name,
    left: percent(mean(left)),
    'worst left': percent(Math.max(...left)),
    changed: percent(mean(changed)),
    'worst changed': percent(Math.max(...changed)),
    'CPU s': mean(seconds).toFixed(2),
  })),
)
