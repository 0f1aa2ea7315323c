import { boundingBox, type Box, growBox, wholeBox } from '../image/box'
import { type IndexMap, indexMap } from '../image/geometry'
import { blankNearMissing, fillMissing, hasMissing } from '../image/missing'
import { resampleNearest } from '../image/nearest'
import { fillOutside, spansInside } from '../image/overlap'
import { sourceBox } from '../image/resample'
import { type Grid, type Vec3, vec3, type Volume, voxelCount } from '../image/volume'
import { SplineBlock } from './spline-block'
import { moveGrid, type Transform } from './transform'
import { isLinear, warp } from './warp'

/** Where a block ends in a blank, this many blank voxels make its end as good as unseen. */
const blankMargin = 7

/** Slabs overlap by the reach of a float32 spline. */
const slabMargin = 15

/** Whether each voxel of one grid is a voxel of the other, as after a flip or a crop. */
function isOnCentres({ origin, steps }: IndexMap): boolean {
  return [origin, ...steps].flat().every((index) => Math.abs(index - Math.round(index)) < 1e-9)
}

function overlapOf(a: Box, b: Box): Box {
  const start = vec3((axis) => Math.max(a.start[axis], b.start[axis]))
  const end = (axis: number): number =>
    Math.min(a.start[axis] + a.size[axis], b.start[axis] + b.size[axis])
  return { start, size: vec3((axis) => Math.max(0, end(axis) - start[axis])) }
}

/** For each row of a grid, the span of it that lies in a box of the source. */
function spansInBox({ origin, steps }: IndexMap, target: Vec3, box: Box): Int32Array {
  const shifted = { origin: vec3((axis) => origin[axis] - box.start[axis]), steps }
  return spansInside(shifted, target, box.size)
}

/**
 * Writes the target's voxels that are near any voxel of the source other than 0. To bound the memory,
 * a large source is taken in slabs of about `slabVoxels`.
 */
export function interpolateTissue(
  source: Volume,
  target: Volume,
  wanted?: Uint8Array,
  slabVoxels = 30e6,
): void {
  const tissue = boundingBox(source)
  const { grid, voxels } = target
  const rows = wanted ? boundingBox({ grid, voxels: wanted }) : wholeBox(grid)
  if (!tissue || !rows) return
  const map = indexMap(grid, source.grid)
  const grown = (box: Box, by: number): Box => growBox(box, [by, by, by], source.grid)
  const drawnOn = sourceBox(map, grid, source.grid.size, 'cubic', 0)
  const [needed, loaded] = [1, blankMargin].map((by) => overlapOf(grown(tissue, by), drawnOn))
  if (voxelCount(needed) === 0) return

  const [width, height, depth] = loaded.size
  const slabDepth = Math.max(Math.floor(slabVoxels / (width * height)), 4 * slabMargin)
  const block = new SplineBlock([width, height, Math.min(depth, slabDepth)], grid.size[0])
  const advance = depth <= slabDepth ? depth : slabDepth - 2 * slabMargin
  for (let z = loaded.start[2]; z < loaded.start[2] + depth; z += advance) {
    const slab: Box = {
      start: [0, 0, z],
      size: [source.grid.size[0], source.grid.size[1], advance],
    }
    block.load(source, overlapOf(grown(slab, slabMargin), loaded))
    // Neighbouring slabs share a slice, so that rounding leaves no voxel between them.
    const spans = spansInBox(map, grid.size, overlapOf(grown(slab, 1), needed))
    for (let k = rows.start[2]; k < rows.start[2] + rows.size[2]; k++) {
      for (let j = rows.start[1]; j < rows.start[1] + rows.size[1]; j++) {
        const row = j + grid.size[1] * k
        const first = Math.max(spans[2 * row], rows.start[0])
        const count = Math.min(spans[2 * row + 1], rows.start[0] + rows.size[0]) - first
        if (count > 0)
          voxels.set(block.sampleRow(map, first, j, k, count), row * grid.size[0] + first)
      }
    }
  }
}

/**
 * As `warp` by cubic B-splines, but in float32 and several times faster under a linear transform. A
 * blank then stays blank: a voxel whose eight nearest source voxels are 0 is 0, where a spline would
 * ripple far out from the edge of a stripped brain.
 */
export function warpScan(
  scan: Volume,
  grid: Grid,
  transform: Transform,
  outside: number,
  wanted?: Uint8Array,
): Volume<Float32Array> {
  if (!isLinear(transform)) return warp(scan, grid, transform, 'cubic', outside, wanted)
  const moved = moveGrid(grid, transform)
  const map = indexMap(moved, scan.grid)
  const voxels = new Float32Array(voxelCount(grid))
  const isGapped = hasMissing(scan.voxels)
  if (isOnCentres(map)) voxels.set(resampleNearest(scan, moved, 'nearest').voxels)
  else interpolateTissue(isGapped ? fillMissing(scan) : scan, { grid: moved, voxels }, wanted)
  if (isGapped) blankNearMissing({ grid: moved, voxels }, scan)
  fillOutside(voxels, spansInside(map, grid.size, scan.grid.size), outside)
  return { grid, voxels }
}
