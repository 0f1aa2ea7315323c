import type { ViewingJobs } from '../../contract/jobs/viewing'
import { growRegion } from '../../engine/editing/grow'
import { pack } from '../../engine/editing/packing'
import { snake } from '../../engine/editing/snake'
import type { Grid, Volume } from '../../engine/image/volume'
import type { Job } from '../job'
import { readStepSeries } from '../preprocessing/inputs'

async function readFrame(path: string, frame: number, grid: Grid): Promise<Volume> {
  const { frames } = await readStepSeries(path)
  return { grid, voxels: frames[Math.min(frame, frames.length - 1)] }
}

export const grow: Job<ViewingJobs['viewing.grow']> = async ({
  path,
  frame,
  placed,
  grid,
  ...growth
}) => {
  const region = growRegion(await readFrame(path, frame, placed), grid, growth)
  return pack(region.grid, [region.voxels])
}

export const fitSnake: Job<ViewingJobs['viewing.snake']> = async ({
  path,
  frame,
  placed,
  slice,
  outlineMm,
}) => snake(await readFrame(path, frame, placed), slice, outlineMm)
