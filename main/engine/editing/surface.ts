import { indexToWorld } from '../image/geometry'
import type { Volume } from '../image/volume'

export interface Surface {
  /** World millimetres, three numbers a vertex. */
  readonly positions: Float32Array
  readonly triangles: Uint32Array
}

/**
 * The surface where a smooth field crosses a level, for display only (Gibson's surface nets): one
 * vertex in each cell that it cuts, and a quad round each edge that it cuts. It is closed if the
 * field's outermost voxels are below the level.
 */
export function surfaceOf({ grid, voxels }: Volume, level: number): Surface {
  const [width, height, depth] = grid.size
  const strides = [1, width, width * height]
  const vertexOf = new Uint32Array(voxels.length)
  const positions: number[] = []
  const triangles: number[] = []
  const corners = Array.from({ length: 8 }, (_, corner) =>
    strides.reduce((sum, stride, axis) => sum + ((corner >> axis) & 1) * stride, 0),
  )

  function addVertex(at: number, above: number, x: number, y: number, z: number): void {
    const sum = [0, 0, 0]
    let cuts = 0
    for (let from = 0; from < 8; from++) {
      for (let axis = 0; axis < 3; axis++) {
        const to = from | (1 << axis)
        if (((above >> from) & 1) === ((above >> to) & 1)) continue
        const start = voxels[at + corners[from]]
        for (let other = 0; other < 3; other++) sum[other] += (from >> other) & 1
        sum[axis] += (level - start) / (voxels[at + corners[to]] - start)
        cuts++
      }
    }
    vertexOf[at] = positions.length / 3
    positions.push(...indexToWorld(grid, [x + sum[0] / cuts, y + sum[1] / cuts, z + sum[2] / cuts]))
  }

  function addQuads(at: number, above: number, cell: number[]): void {
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3]
      if ((above & 1) === ((above >> (1 << axis)) & 1) || cell[u] === 0 || cell[v] === 0) continue
      const [p, q] = above & 1 ? [strides[u], strides[v]] : [strides[v], strides[u]]
      const [a, b, c, d] = [0, p, p + q, q].map((back) => vertexOf[at - back])
      triangles.push(a, b, c, a, c, d)
    }
  }

  for (let z = 0; z + 1 < depth; z++) {
    for (let y = 0; y + 1 < height; y++) {
      for (let x = 0, at = width * (y + height * z); x + 1 < width; x++, at++) {
        let above = 0
        for (let n = 0; n < 8; n++) if (voxels[at + corners[n]] > level) above |= 1 << n
        if (above === 0 || above === 255) continue
        addVertex(at, above, x, y, z)
        addQuads(at, above, [x, y, z])
      }
    }
  }
  return { positions: Float32Array.from(positions), triangles: Uint32Array.from(triangles) }
}
