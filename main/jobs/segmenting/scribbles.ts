import type { SegmentingJobs } from '../../contract/jobs/segmenting'
import { pack, unpack } from '../../engine/editing/packing'
import { forEachLabelled } from '../../engine/image/labels'
import type { Voxels } from '../../engine/image/volume'
import { type Correction, correctMask, startCorrection } from '../../engine/segmenter/scribbles'
import { readSegmenter } from '../../formats/segmenter'
import type { Job } from '../job'
import { readData, writeData } from './data-file'
import { onExam } from './load-exam'

export const start: Job<SegmentingJobs['segmenting.startCorrection']> = (request) =>
  onExam(request.exam, async (exam) => {
    const { segmenter } = await readSegmenter(request.segmenterPath)
    await writeData(request.outputPath, startCorrection(segmenter, { ...exam, grid: request.grid }))
    return null
  })

function renumbered(voxels: Voxels, values: ReadonlyMap<number, number>): Uint8Array {
  const changed = new Uint8Array(voxels.length)
  forEachLabelled(voxels, (at, value) => (changed[at] = values.get(value) ?? 0))
  return changed
}

export const correct: Job<SegmentingJobs['segmenting.correct']> = async (request) => {
  const { packed, strokes, values, correctionPath } = request
  const { grid } = packed
  const toOwn = new Map(values.map(([own, inMask]) => [inMask, own]))
  const toMask = new Map(values)
  const [layer] = unpack(packed)
  const before = renumbered(layer, toOwn)
  const after = correctMask(
    await readData<Correction>(correctionPath),
    { grid, voxels: before },
    strokes.map(({ label, voxels }) => ({ label: toOwn.get(label) ?? 0, voxels })),
  ).voxels
  // The segmenter may choose a label that this mask does not have. Use the stroke's label then.
  const newest = strokes[strokes.length - 1].label
  forEachLabelled(before, (at) => {
    if (after[at] === 0) layer[at] = 0
  })
  forEachLabelled(after, (at, value) => {
    if (value !== before[at]) layer[at] = toMask.get(value) ?? newest
  })
  return pack(grid, [layer])
}
