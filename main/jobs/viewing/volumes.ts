import type { LabelledFile, ViewingJobs } from '../../contract/jobs/viewing'
import { usualRange } from '../../engine/editing/appearance'
import { pack, unpackLabels } from '../../engine/editing/packing'
import { countLabels } from '../../engine/image/labels'
import type { Segmentation } from '../../engine/image/volume'
import { readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'
import { readStepSeries } from '../preprocessing/inputs'

export async function readLabelled({ path, labels }: LabelledFile): Promise<Segmentation> {
  return { ...(await readSegmentation(path)), labels }
}

export const voxels: Job<ViewingJobs['viewing.voxels']> = async ({ path }) => {
  const { grid, frames, secondsPerFrame } = await readStepSeries(path)
  // Single precision is enough for display.
  const shown = frames.map((frame) =>
    frame instanceof Float64Array ? new Float32Array(frame) : frame,
  )
  return { ...pack(grid, shown), secondsPerFrame, range: usualRange(shown[0]) }
}

export const labels: Job<ViewingJobs['viewing.labels']> = async ({ path }) => {
  const { grid, layers } = await readSegmentation(path)
  return pack(grid, layers)
}

export const writeLabels: Job<ViewingJobs['viewing.writeLabels']> = async (request) => {
  const segmentation = unpackLabels(request.packed, request.labels)
  await writeSegmentation(request.path, segmentation)
  return countLabels(segmentation)
}
