import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { thresholdMask } from '../../main/engine/intensity/levels'
import { scoreExam, summariseScores } from '../../main/engine/segmenter/training/cross-validate'
import { segment } from '../../main/engine/segmenter/segment'
import { hasSeen } from '../../main/engine/segmenter/training/training-exam'
import { readVolume } from '../../main/formats/image'
import { readSegmenter } from '../../main/formats/segmenter'
import { shippedSegmenterPath } from '../../main/formats/segmenter/shipped'
import { listGliomas, trainingExams } from '../../resources/segmenters/gliomas'
import { noReferenceData, referencePath } from '../support/reference-data'

async function shipped(...sequences) {
  const path = shippedSegmenterPath(join(import.meta.dirname, '../../resources'), sequences)
  return (await readSegmenter(path)).segmenter
}

describe.skipIf(noReferenceData)('the shipped segmenters', () => {
  test('agree with the experts on the four patients of BraTS 2013, whom they never saw', async () => {
    const segmenter = await shipped('flair', 't1ce')
    const gliomas = await listGliomas(referencePath('glioma'))
    const unseen = gliomas.filter(({ patient }) => patient.includes('_2013_'))
    const exams = await trainingExams(unseen, segmenter.sequences)
    expect(exams.map((exam) => hasSeen(segmenter, exam))).toEqual([false, false, false, false])
    const [whole, core, enhancing] = summariseScores(
      exams.map((exam) => scoreExam(segmenter, exam)),
    )
    expect(whole.meanDice).toBeGreaterThan(0.8)
    expect(core.meanDice).toBeGreaterThan(0.72)
    expect(enhancing.meanDice).toBeGreaterThan(0.68)
  })

  test.each([
    ['colin27', 'ch2.nii.gz', 'ch2_brainmask.nii.gz'],
    ['swiss_atlas', 'atlasImage.mha', 'atlasMask.mha'],
  ])('find no tumour in the healthy T1 of %s', async (folder, ...names) => {
    const [t1ce, brain] = await Promise.all(
      names.map((name) => readVolume(referencePath('raw_heads', folder, name))),
    )
    const exam = { scans: { t1ce }, brain: thresholdMask(brain, 0), grid: t1ce.grid }
    expect(segment(await shipped('t1ce'), exam).lesionCount).toBe(0)
  })
})
