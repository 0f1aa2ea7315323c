import { indexToWorld } from './geometry'
import { forEachStretch } from './stretches'
import {
  allocateLike,
  type Grid,
  type Vec3,
  vec3,
  type Volume,
  voxelCount,
  type Voxels,
} from './volume'

/** A block of voxels, by index. */
export interface Box {
  readonly start: Vec3
  readonly size: Vec3
}

export function wholeBox({ size }: Grid): Box {
  return { start: [0, 0, 0], size }
}

/** The smallest box that holds every non-zero voxel, or null where there is none. */
export function boundingBox({ grid, voxels }: Volume): Box | null {
  const [width, height, depth] = grid.size
  const low = [width, height, depth]
  const high = [-1, -1, -1]
  forEachStretch(voxels, (start, end) => {
    for (let row = Math.floor(start / width); row * width < end; row++) {
      let first = Math.max(start, row * width)
      let last = Math.min(end, (row + 1) * width) - 1
      while (first <= last && voxels[first] === 0) first++
      if (first > last) continue
      while (voxels[last] === 0) last--
      low[0] = Math.min(low[0], first - row * width)
      high[0] = Math.max(high[0], last - row * width)
      low[1] = Math.min(low[1], row % height)
      high[1] = Math.max(high[1], row % height)
      high[2] = Math.floor(row / height)
      low[2] = Math.min(low[2], high[2])
    }
  })
  if (high[2] < 0) return null
  return { start: vec3((axis) => low[axis]), size: vec3((axis) => high[axis] - low[axis] + 1) }
}

/** Widens a box by a margin in voxels on each side, but not past the grid. */
export function growBox(box: Box, margin: Vec3, { size }: Grid): Box {
  const start = vec3((axis) => Math.max(0, box.start[axis] - margin[axis]))
  const end = vec3((axis) => Math.min(size[axis], box.start[axis] + box.size[axis] + margin[axis]))
  return { start, size: vec3((axis) => end[axis] - start[axis]) }
}

/** Whether a margin on each side of a box reaches past the grid. */
export function reachesPast({ start, size }: Box, margin: Vec3, grid: Grid): boolean {
  return margin.some(
    (reach, axis) => start[axis] < reach || start[axis] + size[axis] + reach > grid.size[axis],
  )
}

export function boxGrid(grid: Grid, box: Box): Grid {
  return { ...grid, size: box.size, originMm: indexToWorld(grid, box.start) }
}

/** Calls back with the offset of each of a box's rows, in the grid and in the box itself. */
function forEachRow(grid: Grid, box: Box, visit: (inGrid: number, inBox: number) => void): void {
  const { start, size } = box
  for (let z = 0, inBox = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++, inBox += size[0]) {
      visit(start[0] + grid.size[0] * (start[1] + y + grid.size[1] * (start[2] + z)), inBox)
    }
  }
}

/** A copy of a box that lies within the volume. World positions are kept. */
export function crop<V extends Voxels>({ grid, voxels }: Volume<V>, box: Box): Volume<V> {
  const part = allocateLike(voxels, voxelCount(box))
  forEachRow(grid, box, (inGrid, inBox) => {
    part.set(voxels.subarray(inGrid, inGrid + box.size[0]), inBox)
  })
  return { grid: boxGrid(grid, box), voxels: part }
}

/** The inverse of `crop`: a box's voxels put back on the whole grid, with zeros around them. */
export function uncrop<V extends Voxels>(part: V, box: Box, grid: Grid): Volume<V> {
  const voxels = allocateLike(part, voxelCount(grid))
  forEachRow(grid, box, (inGrid, inBox) => {
    voxels.set(part.subarray(inBox, inBox + box.size[0]), inGrid)
  })
  return { grid, voxels }
}
