// Measures the segmenter on the 24 reference gliomas, cross-validated by patient. It needs a build.
//
//   npx tsx test/bench/segmentation.ts [--folds 3] [--effort 1] [--sequences flair,t1ce] [--quick]
//
// --quick leaves out the degraded scans and the scribbles.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { indexToWorld } from '../../main/engine/image/geometry'
import { type Volume, voxelCount } from '../../main/engine/image/volume'
import { patientFolds, scoreExam } from '../../main/engine/segmenter/training/cross-validate'
import { correctMask, startCorrection, type Stroke } from '../../main/engine/segmenter/scribbles'
import { segment } from '../../main/engine/segmenter/segment'
import type { PreparedExam, Segmenter } from '../../main/engine/segmenter/segmenter'
import { errorsOf, strokeIn } from '../../main/engine/segmenter/scribbles/simulate-stroke'
import { trainSegmenter } from '../../main/engine/segmenter/training/train'
import { correlation, mean, median, order } from '../../main/engine/statistics/descriptive'
import { readVolume, writeVolume } from '../../main/formats/image'
import { writeSegmenter } from '../../main/formats/segmenter'
import { listGliomas, trainingExams } from '../../resources/segmenters/gliomas'
import { gyrus } from '../support/cli'
import { overlap } from '../support/misalign'
import { referencePath } from '../support/reference-data'
import { cpuSeconds } from './cpu-time'
import { printHeader, printRow } from './markdown'

const { values: options } = parseArgs({
  options: {
    folds: { type: 'string', default: '3' },
    effort: { type: 'string', default: '1' },
    sequences: { type: 'string', default: 'flair,t1ce' },
    quick: { type: 'boolean', default: false },
  },
})

const regions = { whole: [1, 2, 4], core: [1, 4], enhancing: [4] }

function within({ voxels }: Volume, labels: number[]) {
  const inside = new Uint8Array(voxels.length)
  for (let at = 0; at < inside.length; at++)
    if (voxels[at] && labels.includes(voxels[at])) inside[at] = 1
  return inside
}

/** In slices of 5 mm, 6 mm out of place, with a field from 0.8 to 1.2 across the head, in other units. */
function degrade({ grid, voxels }: Volume): Volume {
  const [width, height, depth] = grid.size
  const size = [width, height, Math.floor(depth / 5)] as const
  const [x, y, z] = indexToWorld(grid, [0, 0, 2])
  const thick = new Float32Array(voxelCount({ size }))
  for (let at = 0; at < 5 * thick.length; at++) {
    const [i, j, k] = [at % width, Math.floor(at / width) % height, Math.floor(at / width / height)]
    const field = 1 + 0.2 * Math.sin((Math.PI / 2) * (i / width + j / height + k / depth - 1.5))
    thick[i + width * (j + height * Math.floor(k / 5))] += (0.013 * field * voxels[at]) / 5
  }
  return {
    grid: { ...grid, size, spacingMm: [1, 1, 5], originMm: [x + 4, y - 4, z + 2] },
    voxels: thick,
  }
}

/** Through the command line, which has to find and undo the misplacement. */
async function degradedDice(segmenter: Segmenter, { scans }: PreparedExam, truth: Volume) {
  const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
  const path = (name: string) => join(folder, name)
  await writeVolume(path('flair.nii'), degrade(scans.flair))
  await writeVolume(path('t1ce.nii'), scans.t1ce)
  await writeSegmenter(path('fold.gyrus-segmenter'), segmenter)
  writeFileSync(path('manifest.csv'), 'patient,flair,t1ce\nP,flair.nii,t1ce.nii\n')
  const run = gyrus(
    'segment',
    path('manifest.csv'),
    '--with',
    path('fold.gyrus-segmenter'),
    '--out',
    path('masks'),
  )
  if (run.status !== 0) throw new Error(run.stderr)
  const found = await readVolume(path('masks/P.nii.gz'))
  rmSync(folder, { recursive: true })
  return Object.values(regions).map(
    (labels) => overlap(within(found, labels), within(truth, labels)).dice,
  )
}

const strokeSeconds: number[] = []

/** The whole tumour's Dice before and after each of five axial strokes, each in the largest error. */
function scribbledDice(segmenter: Segmenter, exam: PreparedExam, truth: Volume) {
  const correction = startCorrection(segmenter, exam)
  const wanted = within(truth, regions.whole)
  const strokes: Stroke[] = []
  let { mask } = segment(segmenter, exam)
  let found = within(mask, regions.whole)
  const dice = [overlap(found, wanted).dice]
  while (strokes.length < 5) {
    const [error] = errorsOf(mask.grid, found, wanted)
    strokes.push({ label: error.isMissed ? 2 : 0, voxels: strokeIn(error.mask(), 2, 60) })
    const start = cpuSeconds()
    mask = correctMask(correction, mask, strokes)
    strokeSeconds.push(cpuSeconds() - start)
    found = within(mask, regions.whole)
    dice.push(overlap(found, wanted).dice)
  }
  return dice
}

const gliomas = await listGliomas(referencePath('glioma'))
const exams = await trainingExams(gliomas, options.sequences.split(','))
const patients = gliomas.map(({ patient }) => patient)
const fixed = (values: number[]) => values.map((value) => value.toFixed(3))
const results = []
printHeader('patient', ...Object.keys(regions), 'predicted', 'degraded', 'after five strokes')
for (const heldOut of patientFolds(patients, 1, Number(options.folds))) {
  const others = exams.filter((_, n) => !heldOut.includes(n))
  const segmenter = trainSegmenter(others, {
    name: 'fold',
    seed: 1,
    effort: Number(options.effort),
  })
  for (const n of heldOut) {
    const { dice, quality } = scoreExam(segmenter, exams[n])
    const result = {
      patient: patients[n],
      dice: Object.values(dice),
      quality,
      degraded: [],
      scribbled: [],
    }
    if (!options.quick) {
      const { exam, mask } = await gliomas[n].read()
      result.degraded = await degradedDice(segmenter, exam, mask)
      result.scribbled = scribbledDice(segmenter, exam, mask)
    }
    results.push(result)
    const others = [fixed(result.degraded).join(', '), fixed(result.scribbled.slice(-1)).join()]
    printRow(result.patient, ...fixed([...result.dice, quality]), ...others)
  }
}

const summary = (key: string, summarise = mean) =>
  results[0][key].map((_, n) => summarise(results.map((result) => result[key][n])))
printHeader('Dice', ...Object.keys(regions))
printRow('mean', ...fixed(summary('dice')))
printRow('median', ...fixed(summary('dice', median)))
printRow('worst', ...fixed(summary('dice', (values) => Math.min(...Array.from(values)))))
if (!options.quick) {
  printRow('mean with a degraded FLAIR', ...fixed(summary('degraded')))
  const scribbled = summary('scribbled')
  const left = (1 - scribbled[5]) / (1 - scribbled[0])
  console.log(
    `\nWhole tumour after 0 to 5 strokes: ${fixed(scribbled).join(', ')}. ${(100 * left).toFixed(0)}% of the error is left.`,
  )
  console.log(
    `A stroke took ${mean(strokeSeconds).toFixed(2)} CPU seconds, and at most ${Math.max(...strokeSeconds).toFixed(2)}.`,
  )
}

const [actual, predicted] = [
  results.map(({ dice }) => mean(dice)),
  results.map(({ quality }) => quality),
]
const caught = order(actual)
  .slice(0, 3)
  .filter((n) => order(predicted).slice(0, 5).includes(n))
console.log(
  `\n${caught.length} of the 3 worst masks are among the 5 with the lowest predicted Dice.`,
)
console.log(
  `Predicted mean ${mean(predicted).toFixed(3)}, true ${mean(actual).toFixed(3)}, correlation ${correlation(actual, predicted).toFixed(2)}.`,
)
