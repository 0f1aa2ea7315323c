import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import type { PreparedScan } from '../../contract/preprocessing'
import { landmarksOf } from '../../contract/preprocessing-steps'
import type { ExamFiles } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import type { Volume } from '../../engine/image/volume'
import { mapLandmarks } from '../../engine/intensity/standardise'
import { sharedLabelMask } from '../../engine/regions/sets'
import { measuredColumns } from '../../engine/study/columns'
import { type ExamImages, type MeasuredExam, measureExam } from '../../engine/study/measure-exam'
import { seriesSequences } from '../../engine/study/protocol'
import { protocolVersions } from '../../engine/study/versions'
import type { Scan } from '../../engine/study/work'
import { readAtlas } from '../../formats/atlas'
import { readSeries, readVolume } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'
import { forgetInputs } from '../preprocessing/inputs'

export function describe({ recipe }: JobInput<'studies.describe'>): JobOutput<'studies.describe'> {
  return {
    names: measuredColumns(recipe).map(({ name }) => name),
    versions: protocolVersions(recipe),
  }
}

export async function readPreparedScan(path: string, { nyul }: PreparedScan): Promise<Volume> {
  const stored = await readVolume(path)
  return nyul ? mapLandmarks(stored, nyul.from, nyul.to) : stored
}

export async function readExam(
  recipe: Recipe,
  { exam, prepared, paths }: ExamFiles,
): Promise<ExamImages> {
  const { segmentationKey, brainKey } = prepared
  if (!segmentationKey) throw new Error('An exam is measured with its segmentation')
  forgetInputs()
  const dynamic = seriesSequences(recipe)
  const scans = new Map<string, Scan>()
  for (const scan of prepared.scans) {
    const path = paths[scan.key]
    scans.set(
      scan.sequence,
      await (dynamic.includes(scan.sequence) ? readSeries(path) : readPreparedScan(path, scan)),
    )
  }
  const scanOf = (sequence: string): Volume | undefined => {
    const scan = scans.get(sequence)
    if (scan && 'frames' in scan)
      throw new InputError(`A region reads the values of ${sequence}, which is a series over time.`)
    return scan ?? undefined
  }
  const anatomy = {
    scanOf,
    segmentation: { ...(await readSegmentation(paths[segmentationKey])), labels: exam.labels },
    brain: brainKey ? sharedLabelMask(await readSegmentation(paths[brainKey])) : null,
    ...landmarksOf(prepared),
    mirrorShiftMm: exam.mirrorShiftMm ?? undefined,
  }
  return { anatomy, scans, baselineFrames: exam.baselineFrames }
}

export async function measure({
  recipe,
  marginMm,
  resourcesPath,
  ...files
}: JobInput<'studies.measure'>): Promise<MeasuredExam> {
  const images = await readExam(recipe, files)
  const atlas = files.prepared.toAtlas ? await readAtlas(resourcesPath) : undefined
  return measureExam(
    recipe,
    { ...images, anatomy: { ...images.anatomy, atlas } },
    { labels: files.exam.sampleLabels, marginMm },
  )
}
