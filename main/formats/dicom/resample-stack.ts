import { headerRoundingVoxels, indexToWorld, worldToIndex } from '../../engine/image/geometry'
import { type Grid, type Vec3, voxelCount, type Voxels } from '../../engine/image/volume'

export type Interpolation = 'linear' | 'nearest'

/** The neighbours of a fractional index, each with its weight. A whole index has one. */
function neighbours(index: number): [index: number, weight: number][] {
  const nearest = Math.round(index)
  if (Math.abs(index - nearest) < headerRoundingVoxels) return [[nearest, 1]]
  const low = Math.floor(index)
  return [
    [low, low + 1 - index],
    [low + 1, index - low],
  ]
}

/** The grid, made wide enough to hold every slice of a leaning stack. */
export function enclosingGrid(grid: Grid, positionsMm: readonly Vec3[]): Grid {
  const corners = positionsMm.map((mm) => worldToIndex(grid, mm))
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const reached = corners.flatMap((corner) => neighbours(corner[axis]).map(([index]) => index))
    return [Math.min(...reached), Math.max(...reached)]
  })
  const [columns, rows, depth] = grid.size
  return {
    ...grid,
    size: [columns + right - left, rows + bottom - top, depth],
    originMm: indexToWorld(grid, [left, top, 0]),
  }
}

/**
 * Interpolates parallel slices on to a grid of their orientation and pixel size. `corners`
 * holds the index in that grid of each slice's first pixel. Voxels that no slice covers have no value.
 */
export function resampleStack(
  slices: Voxels,
  [columns, rows]: readonly [number, number],
  corners: readonly Vec3[],
  grid: Grid,
  interpolation: Interpolation,
): Voxels {
  // A position halfway between two slices goes to the earlier one.
  const around = (index: number): [number, number][] =>
    neighbours(interpolation === 'linear' ? index : Math.round(index - 1e-6))
  const [width, height, depth] = grid.size
  const voxels = new (slices instanceof Float64Array ? Float64Array : Float32Array)(
    voxelCount(grid),
  )
  const addShifted = (z: number, slice: number, dx: number, dy: number, weight: number): void => {
    for (let y = 0, at = z * width * height; y < height; y++) {
      const row = y + dy
      const start = (slice * rows + row) * columns + dx
      const isRow = row >= 0 && row < rows
      for (let x = 0; x < width; x++, at++)
        voxels[at] += isRow && x + dx >= 0 && x + dx < columns ? weight * slices[start + x] : NaN
    }
  }
  for (let z = 0, below = 0; z < depth; z++) {
    while (below < corners.length - 2 && corners[below + 1][2] < z) below++
    const between = (z - corners[below][2]) / (corners[below + 1][2] - corners[below][2])
    for (const [slice, share] of around(below + Math.min(Math.max(between, 0), 1)))
      for (const [dy, down] of around(-corners[slice][1]))
        for (const [dx, across] of around(-corners[slice][0]))
          addShifted(z, slice, dx, dy, share * down * across)
  }
  return voxels
}
