import type { SegmentingJobs } from '../../contract/jobs/segmenting'
import { colourOf } from '../../engine/editing/appearance'
import { countLabels } from '../../engine/image/labels'
import { segment } from '../../engine/segmenter/segment'
import { refuseToOverwrite } from '../../formats/refuse-to-overwrite'
import { writeSegmentation } from '../../formats/segmentation'
import { readSegmenter } from '../../formats/segmenter'
import { requireWritable } from '../features/require-writable'
import type { Job } from '../job'
import { onExam } from './load-exam'

export const checkOutputs: Job<SegmentingJobs['segmenting.checkOutputs']> = (request) => {
  requireWritable(request.folderPath)
  refuseToOverwrite(request.paths, request.inputPaths)
}

export const segmentExam: Job<SegmentingJobs['segmenting.segment']> = (request) =>
  onExam(request.exam, async (exam) => {
    const { segmenter } = await readSegmenter(request.segmenterPath)
    const { mask, quality, lesionCount } = segment(segmenter, exam)
    const labels = segmenter.labels.map((label) => ({
      ...label,
      layer: 0,
      colour: colourOf(label),
    }))
    const segmentation = { grid: mask.grid, layers: [mask.voxels], labels }
    await writeSegmentation(request.outputPath, segmentation)
    return {
      grid: mask.grid,
      labels: countLabels(segmentation),
      predictedDice: quality,
      lesionCount,
    }
  })
