import type { ViewingJobs } from '../../contract/jobs/viewing'
import { growRegion } from '../../engine/editing/grow'
import { pack } from '../../engine/editing/packing'
import { snake } from '../../engine/editing/snake'
import type { Volume } from '../../engine/image/volume'
import { readSeries } from '../../formats/image'
import type { Job } from '../job'

async function readFrame(path: string, frame: number): Promise<Volume> {
  const { grid, frames } = await readSeries(path)
  return { grid, voxels: frames[Math.min(frame, frames.length - 1)] }
}

export const grow: Job<ViewingJobs['viewing.grow']> = async ({ path, frame, grid, ...growth }) => {
  const region = growRegion(await readFrame(path, frame), grid, growth)
  return pack(region.grid, [region.voxels])
}

export const settle: Job<ViewingJobs['viewing.snake']> = async ({
  path,
  frame,
  slice,
  outlineMm,
}) => snake(await readFrame(path, frame), slice, outlineMm)
