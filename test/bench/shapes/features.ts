// Times each feature family, and some common settings, on synthetic regions of hard shapes.
//
//   npx tsx test/bench/shapes/features.ts [ROW ...]
import { extractFeatures } from '../../../main/engine/features/extract'
import { featureSettings } from '../../../main/engine/features/settings'
import { ibsiFamilies } from '../../../main/engine/features/table'
import { Random } from '../../../main/engine/statistics/random'
import { drawn } from '../../support/features'
import { gridOf } from '../../support/generated-image'
import { secondsOf } from '../cpu-time'
import { printHeader, printRow, seconds } from '../markdown'

const grid = gridOf([160, 160, 150])
const random = new Random(1)
const image = drawn(
  grid,
  Float32Array,
  (x, y, z) => 500 + 150 * Math.sin(x / 7) * Math.cos(y / 9 + z / 11) + 200 * random.uniform(),
)
const ball = (radius: number) =>
  drawn(grid, Uint8Array, (x, y, z) => Math.hypot(x - 80, y - 80, z - 75) <= radius)
/** One small ball in each of 6 × 6 × 6 cells. */
const lesions = drawn(
  grid,
  Uint8Array,
  (...place) => Math.max(...place) < 150 && Math.hypot(...place.map((at) => (at % 25) - 12)) <= 4.3,
)

const shapes = [
  { title: 'a ball', mask: ball(29), bins: 32 },
  { title: 'a ball', mask: ball(62.1), bins: 32 },
  { title: '943 grey levels', mask: ball(29), bins: 943 },
  { title: '216 lesions', mask: lesions, bins: 32 },
]

const textures = ['glcm', 'glrlm', 'glszm', 'gldzm', 'ngtdm', 'ngldm']
const rows = {
  ...Object.fromEntries(ibsiFamilies.map(({ id }) => [`\`${id}\``, { families: [{ use: id }] }])),
  'all of those, the default': {},
  'every feature of `morphology`': { families: [{ use: 'morphology', features: 'all' }] },
  'every feature of `glcm`': { families: [{ use: 'glcm', features: 'all' }] },
  'the textures in 2D': { families: textures.map((use) => ({ use, dimensions: '2D' })) },
  'the default, resampled to 2 mm': { resample: { spacingMm: 2 } },
}

const asked = process.argv.slice(2)
const voxelsIn = ({ voxels }) => voxels.reduce((sum, inside) => sum + inside).toLocaleString('en')
printHeader('features', ...shapes.map(({ title, mask }) => `${title}, ${voxelsIn(mask)} voxels`))
for (const [title, chosen] of Object.entries(rows)) {
  if (asked.length > 0 && !asked.some((word) => title.includes(word))) continue
  const cells = []
  for (const { mask, bins } of shapes) {
    const settings = featureSettings.parse({ ...chosen, discretise: { bins } })
    const work = () => extractFeatures({ image, mask }, settings)
    // The quicker of two runs, of which the first warms the code.
    cells.push(seconds(Math.min(await secondsOf(work), await secondsOf(work))))
  }
  printRow(title, ...cells)
}
