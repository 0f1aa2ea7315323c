import type { SegmentingJobs, Training } from '../../contract/jobs/segmenting'
import { forEachLabelled } from '../../engine/image/labels'
import { voxelCount } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import {
  patientFolds,
  scoreExam,
  summariseScores,
  validateFold,
} from '../../engine/segmenter/training/cross-validate'
import type { Segmenter, TrainingOptions } from '../../engine/segmenter/segmenter'
import { trainSegmenter } from '../../engine/segmenter/training/train'
import {
  hasSeen,
  maskFingerprint,
  type TrainingExam,
  trainingExam,
} from '../../engine/segmenter/training/training-exam'
import { readSegmenter, writeSegmenter } from '../../formats/segmenter'
import type { Job, ReportProgress } from '../job'
import { readMaskFile } from '../masks/mask-files'
import { readData, writeData } from './data-file'
import { describe } from './describe'
import { onExam } from './load-exam'

async function segmenterAt(path: string | null): Promise<Segmenter | undefined> {
  return path === null ? undefined : (await readSegmenter(path)).segmenter
}

export const prepareExam: Job<SegmentingJobs['segmenting.trainingExam']> = (request) =>
  onExam(request.exam, async (exam) => {
    const { grid, layers } = await readMaskFile(request.mask)
    const voxels = new Uint16Array(voxelCount(grid))
    layers.forEach((layer, index) => {
      const own = request.mask.labels.filter((label) => label.layer === index)
      const listed = new Map(own.map(({ value, listed }) => [value, listed]))
      forEachLabelled(layer, (at, value) => {
        if (voxels[at] !== 0)
          throw new InputError('Its labels overlap, and a segmenter gives each voxel one label.')
        voxels[at] = listed.get(value) ?? 0
      })
    })
    const prepared = trainingExam(exam, { grid, voxels }, request)
    await writeData(request.outputPath, prepared)
    const [shipped, base] = await Promise.all(
      [request.shippedPath, request.basePath].map(segmenterAt),
    )
    return {
      shipped: shipped ? scoreExam(shipped, prepared) : null,
      seenByShipped: shipped ? hasSeen(shipped, prepared) : false,
      seenByBase: base ? hasSeen(base, prepared) : false,
    }
  })

export const countSeen: Job<SegmentingJobs['segmenting.countSeen']> = async ({ path, exams }) => {
  const { segmenter } = await readSegmenter(path)
  return exams.filter((masks) =>
    masks.some((counts) => hasSeen(segmenter, { fingerprint: maskFingerprint(counts) })),
  ).length
}

export const folds: Job<SegmentingJobs['segmenting.folds']> = ({ patients, seed, folds }) =>
  folds < 2 ? [] : patientFolds(patients, seed, folds)

async function load(
  { examPaths, basePath, name, seed, effort }: Training,
  progress: ReportProgress,
): Promise<[TrainingExam[], TrainingOptions]> {
  const exams = []
  for (const path of examPaths) exams.push(await readData<TrainingExam>(path))
  const onProgress = (fraction: number): void => progress(fraction, 1)
  return [exams, { name, seed, effort, base: await segmenterAt(basePath), onProgress }]
}

export const validate: Job<SegmentingJobs['segmenting.validateFold']> = async (
  request,
  progress,
) => {
  const [exams, options] = await load(request, progress)
  return validateFold(exams, request.heldOut, options)
}

export const train: Job<SegmentingJobs['segmenting.train']> = async (request, progress) => {
  await writeSegmenter(request.outputPath, trainSegmenter(...(await load(request, progress))))
}

export const conclude: Job<SegmentingJobs['segmenting.conclude']> = async (request) => {
  const { path, scores, shipped } = request
  const validation = scores.length > 0 ? summariseScores(scores) : null
  await writeSegmenter(path, { ...(await readSegmenter(path)).segmenter, validation })
  return { file: await describe({ path }), shipped: summariseScores(shipped) }
}
