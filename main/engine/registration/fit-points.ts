import { type Grid, vec3, type Volume, voxelCount, voxelVolumeMm3 } from '../image/volume'
import { Random } from '../statistics/random'
import { sampleLinear } from './sample'
import { fromIndices, inverse, type Linear, movePoints } from './transform'

/** Voxel indices of about `count` points: one at random in each cell of a lattice, in row order. */
function scatter(grid: Grid, count: number): Float64Array {
  const cellMm = Math.cbrt((voxelCount(grid) * voxelVolumeMm3(grid)) / count)
  const spans = vec3((axis) => grid.size[axis] - 1)
  const cells = vec3((axis) => Math.ceil((spans[axis] * grid.spacingMm[axis]) / cellMm))
  const random = new Random('fit points')
  const indices = new Float64Array(3 * voxelCount({ size: cells }))
  for (let z = 0, at = 0; z < cells[2]; z++) {
    for (let y = 0; y < cells[1]; y++) {
      for (let x = 0; x < cells[0]; x++) {
        indices[at++] = ((x + random.uniform()) * spans[0]) / cells[0]
        indices[at++] = ((y + random.uniform()) * spans[1]) / cells[1]
        indices[at++] = ((z + random.uniform()) * spans[2]) / cells[2]
      }
    }
  }
  return indices
}

function movedCopy(points: Float64Array, step: Linear): Float64Array {
  const moved = points.slice()
  movePoints(step, moved)
  return moved
}

/**
 * The points at which two working copies are compared, each as x, y and z in mm and then the fixed
 * image's value. They lie `marginMm` within the moving image, or in its middle half if it is thin, so that none leaves it in the
 * course of a fit and makes the measure jump.
 */
export function fitPoints(
  fixed: Volume,
  moving: Grid,
  count: number,
  marginMm: number,
): Float32Array {
  const indices = scatter(fixed.grid, count)
  const values = sampleLinear(fixed, indices)
  const world = movedCopy(indices, fromIndices(fixed.grid))
  const inMoving = movedCopy(world, inverse(fromIndices(moving)))
  const low = vec3(
    (axis) => Math.min(marginMm / moving.spacingMm[axis], moving.size[axis] / 4) - 0.5,
  )
  const high = vec3((axis) => moving.size[axis] - 1 - low[axis])
  const points = new Float32Array(4 * values.length)
  let end = 0
  for (let n = 0; n < values.length; n++) {
    let isKept = true
    for (let axis = 0; axis < 3; axis++) {
      const index = inMoving[3 * n + axis]
      isKept &&= index >= low[axis] && index <= high[axis]
      points[end + axis] = world[3 * n + axis]
    }
    points[end + 3] = values[n]
    if (isKept) end += 4
  }
  return points.slice(0, end)
}
