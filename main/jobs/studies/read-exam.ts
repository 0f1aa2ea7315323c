import { InputError } from '../../contract/errors'
import type { PreparedScan } from '../../contract/preprocessing'
import { landmarksOf } from '../../contract/preprocessing-steps'
import type { ExamFiles } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import type { Volume } from '../../engine/image/volume'
import { mapLandmarks } from '../../engine/intensity/standardise'
import { sharedLabelMask } from '../../engine/regions/sets'
import { regionSequences } from '../../engine/regions/settings'
import { sum } from '../../engine/statistics/descriptive'
import type { ExamImages } from '../../engine/study/measure-exam'
import { seriesSequences } from '../../engine/study/protocol'
import type { Scan } from '../../engine/study/work'
import { readSeries, readVolume } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'
import { forgetInputs } from '../preprocessing/inputs'

export async function readPreparedScan(path: string, { nyul }: PreparedScan): Promise<Volume> {
  const stored = await readVolume(path)
  if (!nyul) return stored
  const { voxels } = stored
  return mapLandmarks(
    stored,
    nyul.from,
    nyul.to,
    voxels instanceof Float32Array ? voxels : undefined,
  )
}

/** Enough for all the scans of a usual exam, which are then read only once. */
const maxHeldBytes = 200 * 2 ** 20

function bytesOf(scan: Scan): number {
  const frames = !scan ? [] : 'frames' in scan ? scan.frames : [scan.voxels]
  return sum(frames.map(({ byteLength }) => byteLength))
}

function scanReader(recipe: Recipe, { prepared, paths }: ExamFiles): ExamImages['readScan'] {
  const dynamic = seriesSequences(recipe)
  const held = new Map<string, Scan>()
  return async (sequence) => {
    const scan = prepared.scans.find((candidate) => candidate.sequence === sequence)
    if (scan && !held.has(sequence)) {
      if (sum([...held.values()].map(bytesOf)) > maxHeldBytes) held.clear()
      const path = paths[scan.key]
      held.set(
        sequence,
        await (dynamic.includes(sequence) ? readSeries(path) : readPreparedScan(path, scan)),
      )
    }
    return held.get(sequence) ?? null
  }
}

/** Reads an exam's masks, and the scans that its regions are derived from. Other scans are read when asked for. */
export async function readExam(recipe: Recipe, files: ExamFiles): Promise<ExamImages> {
  const { exam, prepared, paths } = files
  const { segmentationKey, brainKey } = prepared
  if (!segmentationKey) throw new Error('An exam is measured with its segmentation')
  forgetInputs()
  const readScan = scanReader(recipe, files)
  const ofRegions = new Map<string, Scan>()
  for (const sequence of new Set(regionSequences(recipe.regions)))
    ofRegions.set(sequence, await readScan(sequence))
  const scanOf = (sequence: string): Volume | undefined => {
    const scan = ofRegions.get(sequence)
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
  return {
    anatomy,
    readScan: async (sequence) => ofRegions.get(sequence) ?? readScan(sequence),
    baselineFrames: exam.baselineFrames,
  }
}
