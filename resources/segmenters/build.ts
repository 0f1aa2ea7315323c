// Trains the shipped glioma segmenters from the reference data (see docs/contributing.md):
//
//   npx tsx resources/segmenters/build.ts ../shared/data/glioma
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { trainSegmenter } from '../../main/engine/segmenter/training/train'
import { writeSegmenter } from '../../main/formats/segmenter'
import { shippedSegmenterPath, shippedSequences } from '../../main/formats/segmenter/shipped'
import { listGliomas, trainingExams } from './gliomas'

const titles: Record<string, string> = { flair: 'FLAIR', t1ce: 'post-contrast T1' }

// The patients of BraTS 2013 have a stricter licence.
const gliomas = (await listGliomas(process.argv[2])).filter(
  ({ patient }) => !patient.includes('_2013_'),
)
const notice = await readFile(join(import.meta.dirname, 'NOTICE.md'), 'utf8')

for (const sequences of shippedSequences) {
  const segmenter = trainSegmenter(await trainingExams(gliomas, sequences), {
    name: `Glioma (${sequences.map((sequence) => titles[sequence]).join(' and ')})`,
    notice: notice.replace(/^#.*/, '').trim(),
    seed: 1,
    effort: 2,
  })
  const path = shippedSegmenterPath(join(import.meta.dirname, '..'), sequences) as string
  console.log(path, await writeSegmenter(path, segmenter))
}
