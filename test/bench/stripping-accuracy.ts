// npx tsx test/bench/stripping-accuracy.ts [HEADS]
// Skull stripping by today's atlas fit and by that of release 0.1.0, on HEADS (default 24) synthetic
// variants of two real heads. The first eight were used to choose the fit's settings, and are left out.
import { join } from 'node:path'
import { mean } from '../../main/engine/statistics/descriptive'
import { stripByAtlas } from '../../main/jobs/preprocessing/atlas'
import { overlap } from '../support/misalign'
import { printHeader, printRow } from './markdown'
import { strippingCase } from './stripping-cases'

const tuningHeads = 8
const headCount = Number(process.argv[2] ?? 24)
const resourcesPath = join(import.meta.dirname, '../../resources')
const fits = { today: undefined, '0.1.0': '0.1.0' } as const
const scores = ['Dice', 'tumour kept', 'alignment score']

printHeader(
  'head',
  ...scores.flatMap((score) => Object.keys(fits).map((fit) => `${score}, ${fit}`)),
)
const rows = []
for (let n = tuningHeads; n < tuningHeads + headCount; n++) {
  const { name, image, brain, tumour } = await strippingCase(n)
  const results = []
  for (const compatibility of Object.values(fits)) {
    const { mask, findings } = await stripByAtlas(image, resourcesPath, name, compatibility)
    const [ofBrain, ofTumour] = [brain, tumour].map(({ voxels }) => overlap(mask.voxels, voxels))
    results.push([ofBrain.dice, ofTumour.kept, findings[0].value])
  }
  rows.push(scores.flatMap((_, score) => results.map((own) => own[score])))
  printRow(name, ...rows.at(-1).map((value) => value.toFixed(3)))
}
printRow('mean', ...rows[0].map((_, column) => mean(rows.map((row) => row[column])).toFixed(4)))
