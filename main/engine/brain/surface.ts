import { gaussianBlur } from '../filters/gaussian'
import { type Volume } from '../image/volume'
import { fromIndices, movePoints } from '../registration/transform'

/** Points on the zero level of a depth map that has cubic voxels, one for each voxel just inside it. */
export interface Surface {
  readonly voxels: Int32Array
  /** x, y and z in turn, in world coordinates. */
  readonly pointsMm: Float64Array
  /** Unit vectors, pointing outwards. */
  readonly normals: Float64Array
}

export function surfaceOf({ grid, voxels: depth }: Volume): Surface {
  const [width, height, slices] = grid.size
  const [stepMm] = grid.spacingMm
  const slice = width * height
  const voxels: number[] = []
  const points: number[] = []
  const normals: number[] = []
  for (let z = 0, at = 0; z < slices; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        if (depth[at] < 0 || depth[at] >= stepMm) continue
        const dx = depth[x > 0 ? at - 1 : at] - depth[x < width - 1 ? at + 1 : at]
        const dy = depth[y > 0 ? at - width : at] - depth[y < height - 1 ? at + width : at]
        const dz = depth[z > 0 ? at - slice : at] - depth[z < slices - 1 ? at + slice : at]
        const length = Math.hypot(dx, dy, dz)
        // On a ridge of the depth map there is no one way out.
        if (length < 0.5 * stepMm) continue
        const reach = depth[at] / stepMm / length
        voxels.push(at)
        points.push(x + reach * dx, y + reach * dy, z + reach * dz)
        normals.push(dx / length, dy / length, dz / length)
      }
    }
  }
  const surface = {
    voxels: Int32Array.from(voxels),
    pointsMm: Float64Array.from(points),
    normals: Float64Array.from(normals),
  }
  movePoints(fromIndices(grid), surface.pointsMm)
  movePoints({ kind: 'rigid', matrix: grid.direction, offsetMm: [0, 0, 0] }, surface.normals)
  return surface
}

/** Averages each point's row of values with those of the points that touch it, several times over. */
export function diffuse(
  { voxels }: Surface,
  { grid, voxels: { length } }: Volume,
  rows: Float32Array,
  times: number,
): Float32Array {
  const [width, height] = grid.size
  const pointAt = new Int32Array(length).fill(-1)
  voxels.forEach((at, point) => (pointAt[at] = point))
  const steps = [-1, 0, 1].flatMap((z) =>
    [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => x + width * (y + height * z))),
  )
  const firsts = new Int32Array(voxels.length + 1)
  const neighbours = new Int32Array(steps.length * voxels.length)
  for (let point = 0, end = 0; point < voxels.length; point++) {
    for (const step of steps) {
      const other = pointAt[voxels[point] + step]
      if (other >= 0) neighbours[end++] = other
    }
    firsts[point + 1] = end
  }
  for (let time = 0; time < times; time++) rows = averageRows(rows, firsts, neighbours)
  return rows
}

/** A point's neighbours are listed from `firsts[point]` to before `firsts[point + 1]`. */
function averageRows(rows: Float32Array, firsts: Int32Array, neighbours: Int32Array): Float32Array {
  const points = firsts.length - 1
  const columns = rows.length / points
  const means = new Float32Array(rows.length)
  for (let point = 0; point < points; point++) {
    const share = 1 / (firsts[point + 1] - firsts[point])
    for (let n = firsts[point]; n < firsts[point + 1]; n++) {
      for (let column = 0; column < columns; column++)
        means[point * columns + column] += share * rows[neighbours[n] * columns + column]
    }
  }
  return means
}

/** The depth map of the surface once each point has moved outwards by its own distance. */
export function displace(
  { voxels }: Surface,
  depth: Volume,
  outwardsMm: Float32Array,
  smoothingMm: number,
): Volume<Float32Array> {
  const { grid } = depth
  const spread = (valueOf: (point: number) => number): Float64Array => {
    const sparse = new Float32Array(depth.voxels.length)
    voxels.forEach((at, point) => (sparse[at] = valueOf(point)))
    return gaussianBlur({ grid, voxels: sparse }, smoothingMm).voxels
  }
  const sums = spread((point) => outwardsMm[point])
  const weights = spread(() => 1)
  const moved = new Float32Array(depth.voxels)
  for (let at = 0; at < moved.length; at++) if (weights[at] > 0) moved[at] += sums[at] / weights[at]
  return { grid, voxels: moved }
}
