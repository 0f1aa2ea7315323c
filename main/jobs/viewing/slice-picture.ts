import { encode } from 'fast-png'
import type { ViewingJobs } from '../../contract/jobs/viewing'
import { drawSlice, type SliceRequest } from '../../engine/editing/draw-slice'
import { readSeries } from '../../formats/image'
import { writeAtomically } from '../../formats/write-atomically'
import type { Job } from '../job'
import { readLabelled } from './volumes'

export function slicePng(request: SliceRequest): Uint8Array {
  const { sizePx } = request
  return encode({ width: sizePx, height: sizePx, channels: 3, data: drawSlice(request) })
}

export const thumbnail: Job<ViewingJobs['viewing.thumbnail']> = async (request) => {
  const { frames } = await readSeries(request.imagePath)
  const png = slicePng({
    image: { grid: request.placed, voxels: frames[0] },
    segmentation: request.segmentation && (await readLabelled(request.segmentation)),
    plane: request.plane,
    sizePx: request.sizePx,
  })
  await writeAtomically(request.outputPath, png)
}
