import { boxGrid } from '../image/box'
import { dot, worldToIndex } from '../image/geometry'
import { type Grid, type Mask, type Vec3, vec3, voxelCount } from '../image/volume'
import { boxAround, nearestIndex, offsetOf } from './slices'
import { axisOf, between } from './vectors'

/**
 * A brush stroke: the voxels within a radius of the line between two points. The voxels under the
 * points are always included, so that the smallest brush still paints. On a single slice the brush
 * is a disc.
 */
export function sweep(whole: Grid, fromMm: Vec3, toMm: Vec3, radiusMm: number): Mask {
  const grid = boxGrid(whole, boxAround(whole, [fromMm, toMm], radiusMm))
  const voxels = new Uint8Array(voxelCount(grid))
  const path = between(fromMm, toMm)
  const squaredLength = dot(path, path) || 1
  const start = between(fromMm, grid.originMm)
  const [u, v, w] = [0, 1, 2].map((axis) =>
    vec3((row) => axisOf(grid, axis)[row] * grid.spacingMm[axis]),
  )
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        const a = start[0] + x * u[0] + y * v[0] + z * w[0]
        const b = start[1] + x * u[1] + y * v[1] + z * w[1]
        const c = start[2] + x * u[2] + y * v[2] + z * w[2]
        const reach = (a * path[0] + b * path[1] + c * path[2]) / squaredLength
        const t = Math.min(Math.max(reach, 0), 1)
        const gap = (a - t * path[0]) ** 2 + (b - t * path[1]) ** 2 + (c - t * path[2]) ** 2
        if (gap <= radiusMm ** 2) voxels[at] = 1
      }
    }
  }
  for (const point of [fromMm, toMm]) {
    const index = nearestIndex(grid, point)
    const within = worldToIndex(grid, point).every((at, axis) => Math.abs(at - index[axis]) <= 0.5)
    if (within) voxels[offsetOf(grid, index)] = 1
  }
  return { grid, voxels }
}

/** The voxels of a slice whose centres are inside a closed outline. */
export function enclose(slice: Grid, outlineMm: readonly Vec3[]): Mask {
  const grid = boxGrid(slice, boxAround(slice, outlineMm, 0))
  const [width, height] = grid.size
  const voxels = new Uint8Array(width * height)
  const corners = outlineMm.map((point) => worldToIndex(grid, point))
  for (let y = 0; y < height; y++) {
    const crossings = corners
      .flatMap(([x0, y0], n) => {
        const [x1, y1] = corners[(n + 1) % corners.length]
        if (y0 <= y === y1 <= y) return []
        return [{ x: x0 + ((y - y0) * (x1 - x0)) / (y1 - y0), turn: Math.sign(y1 - y0) }]
      })
      .sort((a, b) => a.x - b.x)
    const column = (n: number): number => Math.min(Math.max(Math.ceil(crossings[n].x), 0), width)
    // Uses the non-zero winding rule. The even-odd rule would leave a notch where the outline
    // overshoots its start.
    for (let n = 0, winding = 0; n + 1 < crossings.length; n++) {
      winding += crossings[n].turn
      if (winding !== 0) voxels.fill(1, y * width + column(n), y * width + column(n + 1))
    }
  }
  return { grid, voxels }
}
