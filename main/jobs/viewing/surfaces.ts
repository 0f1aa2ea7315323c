import type { ViewingJobs } from '../../contract/jobs/viewing'
import { unpackLabels } from '../../engine/editing/packing'
import { croppedLabel } from '../../engine/editing/paint'
import { headSurface, maskSurface } from '../../engine/editing/smooth-surface'
import { boxGrid, wholeBox } from '../../engine/image/box'
import type { Job } from '../job'
import { readFirstFrame } from '../preprocessing/inputs'

export const surfaces: Job<ViewingJobs['viewing.surfaces']> = ({ packed, labels }) => {
  // Work on the cropped box. The empty space around it is not needed.
  const grid = boxGrid(packed.grid, packed.box)
  const segmentation = unpackLabels({ ...packed, grid, box: wholeBox(grid) }, labels)
  return labels.map((label) => {
    const mask = croppedLabel(segmentation, label)
    return mask
      ? maskSurface(mask)
      : { positions: new Float32Array(), triangles: new Uint32Array() }
  })
}

export const outline: Job<ViewingJobs['viewing.outline']> = async ({ path }) =>
  headSurface(await readFirstFrame(path))
