import { encode } from 'fast-png'
import type { ViewingJobs } from '../../contract/jobs/viewing'
import { drawSlice, type SliceRequest } from '../../engine/editing/draw-slice'
import { writeAtomically } from '../../formats/write-atomically'
import type { Job } from '../job'
import { readFirstFrame } from '../preprocessing/inputs'
import { readLabelled } from './volumes'

export function slicePng(request: SliceRequest): Uint8Array {
  const { sizePx } = request
  return encode({ width: sizePx, height: sizePx, channels: 3, data: drawSlice(request) })
}

export const thumbnail: Job<ViewingJobs['viewing.thumbnail']> = async (request) => {
  const { voxels } = await readFirstFrame(request.imagePath)
  const png = slicePng({
    image: { grid: request.placed, voxels },
    segmentation: request.segmentation && (await readLabelled(request.segmentation)),
    plane: request.plane,
    sizePx: request.sizePx,
  })
  await writeAtomically(request.outputPath, png)
}
