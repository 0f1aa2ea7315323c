import { InputError } from '../input-error'
import { countInside, intersect, unite } from '../regions/sets'
import { quantile } from '../statistics/descriptive'
import { boundingBox, boxGrid, crop } from './box'
import { distanceTo } from './distance'
import { cornerIndices, indexToWorld, worldToIndex } from './geometry'
import { resampleNearest } from './nearest'
import { type Grid, type Mask, vec3, voxelCount, voxelVolumeMm3 } from './volume'

/** How well two masks of one region agree. */
export interface Agreement {
  /** 2 |A ∩ B| / (|A| + |B|). It is 1 where both are empty, as in BraTS. */
  readonly dice: number
  /**
   * The larger of the two 95th percentiles of the distances from one surface to the other. It is 0
   * where both masks are empty, and null where only one is.
   */
  readonly hausdorff95Mm: number | null
  readonly firstMl: number
  readonly secondMl: number
}

const maxVoxels = 100_000_000

function cropped(mask: Mask): Mask | null {
  const box = boundingBox(mask)
  return box && crop(mask, box)
}

/** The grid with the smaller voxels, extended to cover both grids. */
function commonGrid(a: Grid, b: Grid): Grid {
  const [fine, other] = voxelVolumeMm3(b) < 0.999 * voxelVolumeMm3(a) ? [b, a] : [a, b]
  // The margin covers the full width of the coarser grid's edge voxels.
  const margin = vec3((axis) => Math.ceil(Math.max(...other.spacingMm) / fine.spacingMm[axis]))
  const corners = [fine, other].flatMap((grid) =>
    cornerIndices(grid).map((corner) => worldToIndex(fine, indexToWorld(grid, corner))),
  )
  const along = (axis: number): number[] => corners.map((corner) => Math.round(corner[axis]))
  const start = vec3((axis) => Math.min(...along(axis)) - margin[axis])
  const size = vec3((axis) => Math.max(...along(axis)) + margin[axis] + 1 - start[axis])
  if (voxelCount({ size }) > maxVoxels) {
    throw new InputError(
      'The masks lie too far apart to be of one head. Check that they were drawn on the same exam.',
    )
  }
  return boxGrid(fine, { start, size })
}

/** The voxels of a mask with a face on its outside. The mask must not touch the edge of its grid. */
function surfaceOf({ grid, voxels: inside }: Mask): Mask {
  const row = grid.size[0]
  const slice = row * grid.size[1]
  const voxels = new Uint8Array(inside.length)
  for (let at = slice; at < inside.length - slice; at++) {
    if (inside[at] === 0) continue
    const inPlane = inside[at - 1] & inside[at + 1] & inside[at - row] & inside[at + row]
    voxels[at] = 1 - (inPlane & inside[at - slice] & inside[at + slice])
  }
  return { grid, voxels }
}

function directedDistanceMm(from: Mask, to: Mask): number {
  const distances = distanceTo(to).voxels
  const surfaceDistances = []
  for (let at = 0; at < distances.length; at++)
    if (from.voxels[at] !== 0) surfaceDistances.push(distances[at])
  return quantile(surfaceDistances, 0.95)
}

/** Compares two masks where they lie in the world. They may have any two grids. */
export function agreement(first: Mask, second: Mask): Agreement {
  const parts = [cropped(first), cropped(second)]
  const [firstMl, secondMl] = parts.map((part) =>
    part ? (countInside(part) * voxelVolumeMm3(part.grid)) / 1000 : 0,
  )
  const [a, b] = parts
  if (!a && !b) return { dice: 1, hausdorff95Mm: 0, firstMl, secondMl }
  if (!a || !b) return { dice: 0, hausdorff95Mm: null, firstMl, secondMl }
  const grid = commonGrid(a.grid, b.grid)
  const [placedA, placedB] = [resampleNearest(a, grid), resampleNearest(b, grid)]
  const both = countInside(intersect(placedA, placedB))
  const [surfaceA, surfaceB] = [surfaceOf(placedA), surfaceOf(placedB)]
  return {
    dice: (2 * both) / (countInside(unite(placedA, placedB)) + both),
    hausdorff95Mm: Math.max(
      directedDistanceMm(surfaceA, surfaceB),
      directedDistanceMm(surfaceB, surfaceA),
    ),
    firstMl,
    secondMl,
  }
}
