import type { JobInput, JobOutput } from '../../contract/jobs'
import type { ExamFiles } from '../../contract/jobs/studies'
import { landmarksOf } from '../../contract/preprocessing-steps'
import type { Recipe } from '../../contract/study'
import { labelMask } from '../../engine/regions/sets'
import { measuredColumns } from '../../engine/study/columns'
import { type ExamImages, type MeasuredExam, measureExam } from '../../engine/study/measure-exam'
import { seriesSequences } from '../../engine/study/protocol'
import { protocolVersions } from '../../engine/study/versions'
import type { Scan } from '../../engine/study/work'
import { readSeries, readVolume } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'

export function describe({ recipe }: JobInput<'studies.describe'>): JobOutput<'studies.describe'> {
  return {
    names: measuredColumns(recipe).map(({ name }) => name),
    versions: protocolVersions(recipe),
  }
}

export async function readExam(
  recipe: Recipe,
  { exam, prepared, paths }: ExamFiles,
): Promise<ExamImages> {
  const { segmentationKey, brainKey } = prepared
  if (!segmentationKey) throw new Error('An exam is measured with its segmentation')
  const dynamic = seriesSequences(recipe)
  const scans = new Map<string, Scan>()
  for (const { sequence, key } of prepared.scans) {
    scans.set(sequence, await (dynamic.includes(sequence) ? readSeries : readVolume)(paths[key]))
  }
  const anatomy = {
    segmentation: { ...(await readSegmentation(paths[segmentationKey])), labels: exam.labels },
    brain: brainKey ? labelMask(await readSegmentation(paths[brainKey])) : null,
    ...landmarksOf(prepared),
    mirrorShiftMm: exam.mirrorShiftMm ?? undefined,
  }
  return { anatomy, scans, baselineFrames: exam.baselineFrames }
}

export async function measure({
  recipe,
  marginMm,
  ...files
}: JobInput<'studies.measure'>): Promise<MeasuredExam> {
  const images = await readExam(recipe, files)
  return measureExam(recipe, images, { labels: files.exam.sampleLabels, marginMm })
}
